package sweep_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

func TestALeaderWaitsForAFollowerThatCannotBeReadButNotForOneThatLeaves(t *testing.T) {
	t.Parallel()
	s, err := scenario.Read(strings.NewReader(`
run: 2h
groups: {dev/web: {size: 1/1/2}, prod/web: {size: 1/1/2}}
parameters:
  /nodetend/_defaults/release: latest
  /nodetend/dev/web/enroll: "on"
  /nodetend/prod/web/after: dev/web
  /nodetend/prod/web/soak: 7d
steps:
  - {at: 1m, publish: {release: 1.33.8-20260304}}
  - {at: 30m, publish: {release: 1.33.8-20260311}}
  - {at: 70m, delete: [/nodetend/prod/web/after, /nodetend/prod/web/soak]}`))
	simtest.Must(t, err)
	w, err := world.New(s, world.Options{})
	simtest.Must(t, err)
	defer w.Close()
	simtest.Must(t, w.RunUntil(30*time.Minute))
	w.Network.Faults.Refuse = func(_ wire.Caller, call *wire.Call) *wire.Error {
		if in, ok := call.Input.(*eks.Request); ok && in.Cluster == "prod" {
			return wire.Errorf("ServerException", "Internal failure").WithStatus(http.StatusInternalServerError)
		}
		return nil
	}
	simtest.Must(t, w.RunUntil(69*time.Minute))
	simtest.Equal(t, "the release while the follower can't be read", w.Report().Groups["dev/web"].Release, "1.33.8-20260304")
	w.Network.Faults.Refuse = nil
	simtest.Must(t, w.RunUntil(100*time.Minute))
	simtest.Equal(t, "the release once nobody follows", w.Report().Groups["dev/web"].Release, "1.33.8-20260311")
}
