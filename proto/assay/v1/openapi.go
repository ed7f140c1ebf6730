package assayv1

import _ "embed"

// OpenAPI describes the REST routes.
//
//go:embed assay.swagger.json
var OpenAPI []byte
