package ssm_test

import (
	"slices"
	"testing"
	"time"

	awsssm "github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

func TestAStaleReadSeesTheRecentPast(t *testing.T) {
	f := setUp(t)
	reads := func(want ...string) {
		t.Helper()
		byPath, err := f.GetParametersByPath(t.Context(), &awsssm.GetParametersByPathInput{Path: new("/a")})
		simtest.Must(t, err)
		byName, err := f.GetParameters(t.Context(), &awsssm.GetParametersInput{Names: []string{"/a/changed", "/a/deleted", "/a/made"}})
		simtest.Must(t, err)
		var listed, named []string
		for _, p := range byPath.Parameters {
			listed = append(listed, *p.Name+"="+*p.Value)
		}
		for _, p := range byName.Parameters {
			named = append(named, *p.Name+"="+*p.Value)
		}
		slices.Sort(listed)
		simtest.Equal(t, "by path", listed, want)
		simtest.Equal(t, "by name", named, want)
	}
	for _, name := range []string{"/a/changed", "/a/deleted", "/b/deleted"} {
		simtest.Must(t, f.store.Seed(name, "1", simtest.Start.Add(-time.Hour)))
	}
	f.network.Faults.StaleReads = 1
	simtest.Must(t, f.store.Put("/a/changed", "2"))
	simtest.Must(t, f.store.Put("/a/made", "1"))
	simtest.Must(t, f.store.Delete("/a/deleted"))
	simtest.Must(t, f.store.Delete("/b/deleted"))
	reads("/a/changed=1", "/a/deleted=1")

	simtest.Must(t, f.network.Engine().RunFor(wire.MaxStaleness))
	reads("/a/changed=2", "/a/made=1")
}
