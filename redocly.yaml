extends:
  - recommended
apis:
  refdex:
    root: openapi.yaml
telemetry: "off"
