package web

func (a *app) screenRoutes() {}
