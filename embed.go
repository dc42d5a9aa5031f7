// Package nodetend carries the application's own deployment files, so that the
// simulator runs exactly what SAM deploys, from any folder.
package nodetend

import _ "embed"

// Template is the SAM template.
//
//go:embed template.yaml
var Template []byte

// HubTemplate is the template of the hub that joins several sites.
//
//go:embed deploy/hub.yaml
var HubTemplate []byte

// DrainTemplate is the template of a further drain function.
//
//go:embed deploy/drain.yaml
var DrainTemplate []byte

// Definition is the state machine, before the template's substitutions.
//
//go:embed statemachine/nodegroup.asl.json
var Definition []byte

// Demo is the scenario behind `nodetend simulate --demo`.
//
//go:embed examples/scenarios/demo.yaml
var Demo []byte

// RBAC is the manifest that gives the drain function its rights in a cluster.
//
//go:embed kubernetes/rbac.yaml
var RBAC []byte
