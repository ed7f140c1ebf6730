package web

func (a *app) explorerRoutes() {}
