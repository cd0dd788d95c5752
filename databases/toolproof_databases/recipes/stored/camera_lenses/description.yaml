name: camera_lenses
topic: "cameras, interchangeable lenses and their mounts, with lens calibrations"
neighbours: [photo editing software, tripods]
credit: The Lensfun project and its contributors
licence: CC BY-SA 3.0
wording_by: model-written
max_endpoints: 160
tables:
- name: makers
  noun: maker
  plural: makers
  key: [maker_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: maker_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: mounts
  noun: lens mount
  plural: lens mounts
  key: [mount_id]
  named_by: name
  mention: "the {} mount"
  columns:
  - {name: mount_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: cameras
  noun: camera
  plural: cameras
  key: [camera_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: camera_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: maker_id, type: integer, role: key}
  - {name: mount_id, type: integer, role: key}
  - {name: crop_factor, type: real, role: measure, wording: crop factor, kept_in: both,
     tells: ["The sensor of {name} has a crop factor of {value}.", "The crop factor of {name} is {value}."]}
  - {name: fixed_lens, type: boolean, role: flag, wording: fixed lens, verb: have a built-in lens, negated: take interchangeable lenses, adjective: fixed-lens, opposite: interchangeable-lens}
  relations:
  - {column: maker_id, table: makers, references: maker_id, verb: "are made by {}", asks: ["Who makes {}?"], adjective: "{}"}
  - {column: mount_id, table: mounts, references: mount_id, verb: "use {}", asks: ["Which mount does {} use?"]}
- name: lenses
  noun: lens
  plural: lenses
  key: [lens_id]
  named_by: name
  mention: 'the "{}" lens'
  columns:
  - {name: lens_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: maker_id, type: integer, role: key}
  - {name: shortest_focal, type: real, role: measure, wording: wide-end focal length, unit: millimetres, kept_in: both, spoken: minimum focal length, asks: ["What's the shortest focal length of {}?"],
     tells: ["At its widest, {name} has a focal length of {value}.", "The wide-end focal length of {name} is {value}."]}
  - {name: longest_focal, type: real, role: measure, wording: long-end focal length, unit: millimetres, kept_in: documents, spoken: maximum focal length,
     tells: ["Zoomed all the way in, {name} has a focal length of {value}.", "The long-end focal length of {name} is {value}."]}
  - {name: aperture, type: real, role: measure, wording: wide-open f-number, most: slowest, least: fastest, spoken: widest f-number}
  - {name: zoom, type: boolean, role: flag, wording: zoom ability, verb: are zooms, negated: are primes, adjective: zoom, opposite: prime}
  - {name: test_crop, type: real, role: measure, wording: crop factor of the test camera, kept_in: documents, spoken: test-camera crop factor, minor: true, asks: ["What was the crop factor of the camera used to test {}?"],
     tells: ["{name} was calibrated on a sensor with a crop factor of {value}.", "The crop factor of the test camera of {name} is {value}."]}
  - {name: vignetting, type: integer, role: count, wording: vignetting measurements, kept_in: documents, minor: true, asks: ["How many vignetting measurements were taken for {}?"],
     tells: ["{name} has {value} vignetting measurements.", "{name} was profiled with {value} vignetting measurements.", "Testers took {value} vignetting measurements with {name}."]}
  relations:
  - {column: maker_id, table: makers, references: maker_id, verb: "are made by {}", asks: ["Who makes {}?"], adjective: "{}"}
- name: lens_mounts
  link: true
  key: [lens_id, mount_id]
  columns:
  - {name: lens_id, type: integer, role: key}
  - {name: mount_id, type: integer, role: key}
  relations:
  - {column: lens_id, table: lenses, references: lens_id, verb: "are available for {}"}
  - {column: mount_id, table: mounts, references: mount_id, verb: "fit {}"}
- name: calibrations
  noun: distortion calibration
  plural: distortion calibrations
  key: [calibration_id]
  minor: true
  columns:
  - {name: calibration_id, type: integer, role: key}
  - {name: lens_id, type: integer, role: key}
  - {name: focal, type: real, role: measure, wording: focal length, unit: millimetres}
  - {name: model, type: text, role: category, wording: distortion model, verb: "use the {} model", adjective: "{}"}
  relations:
  - {column: lens_id, table: lenses, references: lens_id, verb: "are for {}", asks: ["Which lens was {} made for?"]}
