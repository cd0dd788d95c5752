name: sky
topic: the star clusters, nebulae and visually measured galaxies of the NGC and IC catalogues
neighbours: [rocket launches, horoscopes]
credit: OpenNGC, by Mattia Verga
licence: CC BY-SA 4.0
wording_by: model-written
max_endpoints: 450
tables:
- name: constellations
  noun: constellation
  plural: constellations
  key: [constellation_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: constellation_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: galaxies
  noun: galaxy
  plural: galaxies
  key: [galaxy_id]
  named_by: name
  mention: the galaxy {}
  columns:
  - {name: galaxy_id, type: integer, role: key}
  - &name {name: name, type: text, role: name, wording: name}
  - &constellation {name: constellation_id, type: integer, role: key}
  - &catalogue {name: catalogue, type: text, role: category, wording: catalogue, verb: "are listed in the {} catalogue", adjective: "{}", minor: true, asks: ["Which catalogue is {} listed in?"]}
  - &hemisphere {name: hemisphere, type: text, role: category, wording: celestial hemisphere, verb: "lie in the {} sky", spoken: hemisphere, adjective: "{}", asks: ["Which celestial hemisphere is {} in?"]}
  - &messier {name: in_messier, type: boolean, role: flag, wording: Messier status, verb: have a Messier number, negated: have no Messier number, adjective: Messier, opposite: non-Messier, minor: true}
  - {name: morphology, type: text, role: category, wording: morphological class, verb: "are classed as {}", kept_in: both, adjective: "{}", spoken: morphological type, asks: ["What type of galaxy is {}?"],
     tells: ["In shape, {name} is {value}.", "The morphological class of {name} is {value}.", "On the Hubble sequence, {name} is classed as {value}."]}
  - &major {name: major_axis, type: real, role: measure, wording: major axis, unit: arcminutes}
  - {name: minor_axis, type: real, role: measure, wording: minor axis, unit: arcminutes, minor: true}
  - &visual {name: visual_magnitude, type: real, role: measure, wording: visual magnitude, note: A lower magnitude is brighter., most: visually faintest, least: visually brightest}
  - &blue {name: blue_magnitude, type: real, role: measure, wording: blue magnitude, minor: true}
  - {name: j_magnitude, type: real, role: measure, wording: J-band magnitude, minor: true}
  - {name: h_magnitude, type: real, role: measure, wording: H-band magnitude, minor: true}
  - {name: k_magnitude, type: real, role: measure, wording: K-band magnitude, minor: true}
  - {name: surface_brightness, type: real, role: measure, wording: surface magnitude, unit: magnitudes per square arcsecond, minor: true}
  - {name: radial_velocity, type: integer, role: measure, wording: radial velocity, unit: kilometres per second, kept_in: documents,
     tells: ["{name} has a radial velocity of {value}.", "The radial velocity of {name} is {value}.", "Spectra of {name} show a radial velocity of {value}."]}
  - {name: pgc_number, type: integer, role: detail, wording: PGC number, kept_in: documents,
     tells: ["{name} has the PGC number {value}.", "The PGC number of {name} is {value}.", "The Principal Galaxies Catalogue (PGC) lists {name} as number {value}."]}
  - &notes {name: notes, type: text, role: prose, wording: notes}
  relations: &relations
  - {column: constellation_id, table: constellations, references: constellation_id, verb: "lie in {}", asks: ["In which constellation does {} lie?"],
     called: "the constellation containing {}"}
- name: clusters
  noun: star cluster
  plural: star clusters
  key: [cluster_id]
  named_by: name
  mention: the star cluster {}
  columns:
  - {name: cluster_id, type: integer, role: key}
  - *name
  - *constellation
  - *catalogue
  - *hemisphere
  - *messier
  - {name: type, type: text, role: category, wording: cluster type, verb: "are classed as {}", kept_in: both, adjective: "{}", asks: ["What type of cluster is {}?"], spoken: type,
     tells: ["{name} is classed as {value}.", "The cluster type of {name} is {value}.", "Catalogues describe {name} as {value}."]}
  - *major
  - *visual
  - *blue
  - {name: radial_velocity, type: integer, role: measure, wording: radial velocity, unit: kilometres per second}
  - {name: motion_in_declination, type: real, role: measure, wording: proper motion in declination, unit: milliarcseconds per year, minor: true}
  - {name: parallax, type: real, role: measure, wording: parallax, unit: milliarcseconds, kept_in: documents,
     tells: ["{name} has a parallax of {value}.", "The parallax of {name} is {value}.", "Astrometry gives {name} a parallax of {value}."]}
  - *notes
  relations: *relations
- name: nebulae
  noun: nebula
  plural: nebulae
  key: [nebula_id]
  named_by: name
  mention: the nebula {}
  columns:
  - {name: nebula_id, type: integer, role: key}
  - *name
  - *constellation
  - *catalogue
  - *hemisphere
  - {name: type, type: text, role: category, wording: nebula type, verb: 'are of the type "{}"', adjective: "{}", asks: ["What type of nebula is {}?"], spoken: type}
  - *major
  - *visual
  - *blue
  - {name: radial_velocity, type: integer, role: measure, wording: radial velocity, unit: kilometres per second}
  - {name: central_star_magnitude, type: real, role: measure, wording: central star magnitude, kept_in: documents,
     tells: ["The central star of {name} has a magnitude of {value}.", "{name} has a central star of magnitude {value}.", "At the centre of {name} is a star of magnitude {value}."]}
  - *notes
  relations: *relations
