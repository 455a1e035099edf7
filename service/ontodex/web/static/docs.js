// Swagger UI would otherwise send the document's address to an outside validator.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", validatorUrl: null });
