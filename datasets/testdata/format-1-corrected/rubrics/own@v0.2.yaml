extends: sari@v0.2
id: own
bands: {levels: [{min: 50, label: +A}, {min: 0, label: B}]}
gates: [{id: bare, all_zero: [llms.present], cap: 55}]
