//go:build conformance

// Package kubernetes_test runs the drain function's own binary, under the shipped RBAC
// manifest, against a real etcd, API server, scheduler and controller manager. The tests
// play the rest: the kubelets, EKS's authenticator, Lambda's runtime API and AWS.
package kubernetes_test

import (
	"testing"

	"github.com/nodetend/nodetend/test/conformance/controlplane"
)

const root = "../../.."

// The function's identities, as access key ids.
const (
	entitled = "ENTITLED" // has an access entry with the group nodetend
	unbound  = "UNBOUND"  // has an access entry with another group
	stranger = "STRANGER" // has no access entry
	// These have the rights of earlier manifests.
	withoutOwners  = "WITHOUTOWNERS" // that of 917697a
	withoutStorage = "WITHOUTSTORAGE"
)

type controlPlane struct {
	*controlplane.Plane
	// bootstrap is the drain function's binary.
	bootstrap string
}

func startControlPlane(tb testing.TB, controllers ...string) *controlPlane {
	plane := &controlPlane{bootstrap: buildFunction(tb)}
	plane.Plane = controlplane.Start(tb, controlplane.Entries{
		entitled: "nodetend", unbound: "others", withoutOwners: "nodetend" + withoutOwners, withoutStorage: "nodetend" + withoutStorage,
	}, controllers...)
	plane.ApplyManifest(tb, "testdata/rbac-without-owners.yaml", withoutOwners)
	plane.ApplyManifest(tb, "testdata/rbac-without-storage.yaml", withoutStorage)
	return plane
}

var eventually = controlplane.Eventually

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
