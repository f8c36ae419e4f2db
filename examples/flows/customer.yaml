steps:
  - fill: {target: the Full name field, value: "${env.customer}"}
  - fill: {target: the Postcode field, value: 00742}
