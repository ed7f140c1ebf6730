package web

func (a *app) canvasRoutes() {}
