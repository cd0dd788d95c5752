name: microcontrollers
topic: "STM32 microcontrollers, with their cores, memory and peripherals"
neighbours: [soldering equipment, laptop batteries]
credit: "modm-devices, by Niklas Hauser and contributors, from STMicroelectronics' data"
licence: MPL 2.0
wording_by: model-written
max_endpoints: 160
tables:
- name: families
  noun: chip family
  plural: chip families
  key: [family_id]
  named_by: name
  mention: "the {} family"
  columns:
  - {name: family_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: cores
  noun: processor core
  plural: processor cores
  key: [core_id]
  named_by: name
  mention: "the {} core"
  columns:
  - {name: core_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: chips
  noun: microcontroller
  plural: microcontrollers
  key: [chip_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: chip_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: part number}
  - {name: family_id, type: integer, role: key}
  - {name: core_id, type: integer, role: key}
  - {name: flash, type: integer, role: measure, wording: flash size, unit: kilobytes, kept_in: both, verb: "have {} of flash", asks: ["How much flash does {} have?"], spoken: amount of flash,
     tells: ["{name} has {value} of flash.", "The flash size of {name} is {value}."]}
  - {name: ram, type: integer, role: measure, wording: RAM size, unit: kilobytes, verb: "have {} of RAM", asks: ["How much RAM does {} have?"], spoken: amount of RAM}
  - {name: pins, type: integer, role: count, wording: GPIO pins, kept_in: both,
     tells: ["{name} brings out {value} GPIO pins.", "{name} has {value} GPIO pins.", "{name} offers {value} GPIO pins."]}
  - {name: interrupts, type: integer, role: count, wording: interrupt vectors, kept_in: documents, minor: true,
     tells: ["The vector table of {name} lists {value} interrupt vectors.", "{name} has {value} interrupt vectors.", "{name} provides {value} interrupt vectors."]}
  - {name: timers, type: integer, role: count, wording: timers}
  - {name: fpu, type: boolean, role: flag, wording: floating-point support, verb: have an FPU, negated: have no FPU}
  - {name: die, type: text, role: detail, wording: die code, kept_in: documents, minor: true,
     tells: ["{name} is cut from the die {value}.", "The die code of {name} is {value}."]}
  relations:
  - {column: family_id, table: families, references: family_id, verb: "are in {}", asks: ["Which family does {} belong to?"], adjective: "{}"}
  - {column: core_id, table: cores, references: core_id, verb: "use {}", asks: ["Which core does {} use?"], adjective: "{}"}
- name: peripherals
  noun: peripheral
  plural: peripherals
  key: [peripheral_id]
  named_by: name
  mention: "the {} peripheral"
  columns:
  - {name: peripheral_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: chip_peripherals
  link: true
  key: [chip_id, peripheral_id]
  columns:
  - {name: chip_id, type: integer, role: key}
  - {name: peripheral_id, type: integer, role: key}
  relations:
  - {column: chip_id, table: chips, references: chip_id, verb: "are built into {}"}
  - {column: peripheral_id, table: peripherals, references: peripheral_id, verb: "have {}"}
