# What the generated OpenAPI file says beside the routes.
openapiOptions:
  file:
    - file: assay/v1/chain.proto
      option:
        info: {title: Assay, version: v1}
        schemes: [HTTPS, HTTP]
        securityDefinitions:
          security:
            token: {type: TYPE_API_KEY, in: IN_HEADER, name: Authorization, description: "Bearer TOKEN"}
        security:
          - securityRequirement: {token: {}}
