name: cloud_services
topic: "the services of Amazon Web Services, their API operations and their regions"
neighbours: [laptop repairs, office software licences]
credit: "botocore, copyright Amazon.com, Inc. or its affiliates"
licence: Apache 2.0
wording_by: model-written
max_endpoints: 160
tables:
- name: regions
  noun: region
  plural: regions
  key: [region_id]
  named_by: name
  mention: "the {} region"
  columns:
  - {name: region_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: area, type: text, role: category, wording: area, verb: "are in {}", spoken: part of the world}
  - {name: code, type: text, role: detail, wording: region code, kept_in: documents,
     tells: ["Endpoints in {name} carry the region code {value}.", "The region code of {name} is {value}."]}
- name: services
  noun: service
  plural: services
  key: [service_id]
  named_by: name
  mention: "the {} service"
  columns:
  - {name: service_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: protocol, type: text, role: category, wording: protocol, verb: "use the {} protocol", kept_in: both, asks: ["Which protocol does {} use?"],
     tells: ["{name} speaks the {value} protocol.", "The protocol of {name} is {value}."]}
  - {name: version, type: date, role: date, wording: API version date, verb: "have an API version dated {}", kept_in: documents, minor: true,
     tells: ["The current API version of {name} is dated {value}.", "The API version date of {name} is {value}."]}
  - {name: prefix, type: text, role: detail, wording: endpoint prefix, kept_in: documents,
     tells: ["Host names for {name} start with {value}.", "The endpoint prefix of {name} is {value}."]}
  - {name: shapes, type: integer, role: count, wording: data types, kept_in: both, minor: true, asks: ["How many data types does {} define?"],
     tells: ["The API of {name} defines {value} data types.", "{name} has {value} data types.", "{name} works with {value} data types."]}
- name: service_regions
  link: true
  key: [service_id, region_id]
  columns:
  - {name: service_id, type: integer, role: key}
  - {name: region_id, type: integer, role: key}
  relations:
  - {column: service_id, table: services, references: service_id, verb: "host {}"}
  - {column: region_id, table: regions, references: region_id, verb: "are available in {}"}
- name: operations
  noun: operation
  plural: operations
  key: [operation_id]
  named_by: name
  mention: "the {} operation"
  columns:
  - {name: operation_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: service_id, type: integer, role: key}
  - {name: method, type: text, role: category, wording: HTTP method, verb: "are sent with {}", adjective: "{}", asks: ["Which HTTP method does {} use?"]}
  - {name: parameters, type: integer, role: count, wording: parameters, verb: "take {} parameters", asks: ["How many parameters does {} take?"]}
  - {name: required, type: integer, role: count, wording: required parameters, minor: true}
  - {name: errors, type: integer, role: count, wording: error types, minor: true, asks: ["How many types of error can {} return?"]}
  - {name: paginated, type: boolean, role: flag, wording: pagination, verb: are paginated, negated: are not paginated, opposite: unpaginated}
  relations:
  - {column: service_id, table: services, references: service_id, verb: "belong to {}", asks: ["Which service does {} belong to?"]}
