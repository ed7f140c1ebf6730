package web

func (a *app) findingRoutes() {}
