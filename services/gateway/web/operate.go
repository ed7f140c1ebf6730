package web

func (a *app) operatorRoutes() {}
