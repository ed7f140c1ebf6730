package web

func (a *app) modelRoutes() {}
