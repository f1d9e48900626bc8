extends:
  - recommended-strict
rules:
  info-license: "off"
apis:
  refdex:
    root: openapi.yaml
telemetry: "off"
