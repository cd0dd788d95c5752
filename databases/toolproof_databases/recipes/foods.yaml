name: foods
topic: the nutrients in fourteen groups of foods
neighbours: [restaurant bookings, kitchen appliances]
credit: US Department of Agriculture, Agricultural Research Service, National Nutrient Database for Standard Reference, release 28
licence: Public domain
wording_by: model-written
max_endpoints: 450
tables:
- name: food_groups
  noun: food group
  plural: food groups
  key: [group_id]
  named_by: name
  mention: the {} group
  columns:
  - {name: group_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: manufacturers
  noun: manufacturer
  plural: manufacturers
  key: [manufacturer_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: manufacturer_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: foods
  noun: food
  plural: foods
  key: [food_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: food_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: group_id, type: integer, role: key}
  - {name: manufacturer_id, type: integer, role: key}
  - {name: in_survey, type: boolean, role: flag, wording: use in the national diet survey, verb: are used in the national diet survey, negated: are not used in the national diet survey, adjective: surveyed, minor: true}
  - {name: ndb_number, type: text, role: detail, wording: NDB number, kept_in: documents,
     tells: ["{name} has the NDB number {value}.", "The NDB number of {name} is {value}.", "The USDA files {name} under NDB number {value}."]}
  - {name: scientific_name, type: text, role: detail, wording: scientific name, kept_in: documents,
     tells: ["The scientific name for {name} is {value}.", "{name} goes by the scientific name {value}.", "{value} is the scientific name given for {name}."]}
  - {name: potassium, type: real, role: measure, wording: potassium content, unit: milligrams per 100 g, kept_in: documents,
     tells: ["{name} has a potassium content of {value}.", "The potassium in {name} comes to {value}.", "For potassium, {name} supplies {value}."]}
  - {name: energy, type: integer, role: measure, wording: energy content, unit: kilocalories per 100 g, kept_in: both, asks: ["How many kilocalories are in 100 g of {}?"], spoken: calorie count, most: highest-calorie, least: lowest-calorie,
     tells: ["{name} has an energy content of {value}.", "The energy in {name} comes to {value}.", "{name} supplies {value}."]}
  - {name: water, type: real, role: measure, wording: water content, unit: grams per 100 g, kept_in: both, verb: "contain {} of water",
     tells: ["{name} has a water content of {value}.", "The water in {name} comes to {value}.", "Water makes up {value} of {name}."]}
  - {name: refuse, type: integer, role: measure, wording: inedible share, unit: percent, minor: true}
  - {name: protein, type: real, role: measure, wording: protein content, unit: grams per 100 g, most: highest-protein, least: lowest-protein, asks: ["How much protein is in 100 g of {}?"]}
  - {name: fat, type: real, role: measure, wording: fat content, unit: grams per 100 g, most: highest-fat, least: lowest-fat, asks: ["How much fat is in 100 g of {}?"]}
  - {name: saturated_fat, type: real, role: measure, wording: saturated fat content, unit: grams per 100 g}
  - {name: carbohydrate, type: real, role: measure, wording: carbohydrate content, unit: grams per 100 g, spoken: carb content, most: highest-carb, least: lowest-carb}
  - {name: sugar, type: real, role: measure, wording: sugar content, unit: grams per 100 g, most: highest-sugar, least: lowest-sugar, asks: ["How much sugar is in 100 g of {}?"]}
  - {name: fibre, type: real, role: measure, wording: fibre content, unit: grams per 100 g, most: highest-fibre, least: lowest-fibre, asks: ["How much fibre is in 100 g of {}?"]}
  - {name: calcium, type: real, role: measure, wording: calcium content, unit: milligrams per 100 g, most: highest-calcium, least: lowest-calcium, asks: ["How much calcium is in 100 g of {}?"]}
  - {name: iron, type: real, role: measure, wording: iron content, unit: milligrams per 100 g, most: highest-iron, least: lowest-iron, asks: ["How much iron is in 100 g of {}?"]}
  - {name: magnesium, type: real, role: measure, wording: magnesium content, unit: milligrams per 100 g}
  - {name: phosphorus, type: real, role: measure, wording: phosphorus content, unit: milligrams per 100 g, minor: true}
  - {name: sodium, type: real, role: measure, wording: sodium content, unit: milligrams per 100 g, most: highest-sodium, least: lowest-sodium, asks: ["How much sodium is in 100 g of {}?"]}
  - {name: zinc, type: real, role: measure, wording: zinc content, unit: milligrams per 100 g}
  - {name: copper, type: real, role: measure, wording: copper content, unit: milligrams per 100 g, minor: true}
  - {name: cholesterol, type: real, role: measure, wording: cholesterol content, unit: milligrams per 100 g}
  - {name: vitamin_c, type: real, role: measure, wording: vitamin C content, unit: milligrams per 100 g}
  - {name: vitamin_e, type: real, role: measure, wording: vitamin E content, unit: milligrams per 100 g}
  - {name: thiamin, type: real, role: measure, wording: thiamin content, unit: milligrams per 100 g}
  - {name: riboflavin, type: real, role: measure, wording: riboflavin content, unit: milligrams per 100 g}
  - {name: niacin, type: real, role: measure, wording: niacin content, unit: milligrams per 100 g}
  - {name: selenium, type: real, role: measure, wording: selenium content, unit: micrograms per 100 g, minor: true}
  - {name: folate, type: real, role: measure, wording: folate content, unit: micrograms per 100 g}
  - {name: vitamin_a, type: real, role: measure, wording: vitamin A content, unit: micrograms per 100 g}
  - {name: vitamin_k, type: real, role: measure, wording: vitamin K content, unit: micrograms per 100 g}
  - {name: manganese, type: real, role: measure, wording: manganese content, unit: milligrams per 100 g, minor: true}
  - {name: pantothenic_acid, type: real, role: measure, wording: pantothenic acid content, unit: milligrams per 100 g, minor: true}
  - {name: vitamin_b6, type: real, role: measure, wording: vitamin B6 content, unit: milligrams per 100 g}
  - {name: vitamin_b12, type: real, role: measure, wording: vitamin B12 content, unit: micrograms per 100 g}
  - {name: monounsaturated_fat, type: real, role: measure, wording: monounsaturated fat content, unit: grams per 100 g}
  - {name: polyunsaturated_fat, type: real, role: measure, wording: polyunsaturated fat content, unit: grams per 100 g}
  - {name: notes, type: text, role: prose, wording: notes}
  relations:
  - {column: group_id, table: food_groups, references: group_id, verb: "are in {}", asks: ["Which food group is {} in?"],
     called: "the food group containing {}"}
  - {column: manufacturer_id, table: manufacturers, references: manufacturer_id, verb: "are made by {}", asks: ["Who makes {}?"]}
- name: portions
  noun: portion
  plural: portions
  key: [portion_id]
  minor: true
  columns:
  - {name: portion_id, type: integer, role: key}
  - {name: food_id, type: integer, role: key}
  - {name: unit, type: text, role: category, wording: household unit, verb: "are measured by the {}", spoken: unit of measure}
  - {name: weight, type: real, role: measure, wording: weight, unit: grams, most: heaviest, least: lightest, verb: "weigh {}"}
  relations:
  - {column: food_id, table: foods, references: food_id, verb: "are of {}",
     called: "the food with {}"}
