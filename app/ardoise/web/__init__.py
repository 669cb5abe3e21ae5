"""Pages and the JSON API. A view reads the request, calls a service and renders: it holds no rules."""
