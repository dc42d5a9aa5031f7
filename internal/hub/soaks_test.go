package hub

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/state"
)

func TestASiteReadsOnlyWhatIsAskedOfIt(t *testing.T) {
	f, now := newHubFixture(t), time.Now().UTC()
	asked := func(site string) state.SoakRequests {
		f.account.Settle()
		requests, err := f.SoakRequests(t.Context(), site)
		simtest.Must(t, err)
		return requests
	}
	request := state.SoakRequest{From: group.ClusterScope("eu"), Leaders: []group.Ref{webEU, web.At("dev"), web2.At("dev-2")}, Soak: day}
	simtest.Must(t, f.site.Site(t.Context(), SiteRow{At: now, Soaks: state.SoakRequests{request}}, nil, true))
	request.From.Site, request.Leaders = "test", []group.Ref{web}
	simtest.Equal(t, "what is asked of dev", asked("dev"), state.SoakRequests{request})

	simtest.Must(t, f.site.Site(t.Context(), SiteRow{At: now.Add(time.Minute)}, nil, true))
	simtest.Equal(t, "the requests once nobody follows", len(asked("dev"))+len(asked("dev-2")), 0)
}
