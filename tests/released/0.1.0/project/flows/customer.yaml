steps:
  - fill: {target: the Customer field, value: "${env.customer.name}"}
  - click: the Customer field
  - press: End
  - type: " Lovelace"
  - fill: {target: the Password field, value: "${env.password}"}
  - expect: The Customer field contains "${env.customer.name}"
