package report_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/handlertest"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// incident has a notice for a person, and then an update and its rollback.
const incident = `
groups: {prod/web: {size: 1/1/3}}
steps:
  - {at: 0s, publish: {release: 1.33.8-20260304}}
  - {at: 1m, put: {/nodetend/prod/web/colour: red, /nodetend/prod/web/release: latest}}
  - {at: 30m, put: {/nodetend/prod/web/release: 1.33.8-20260115}}
expect: {prod/web: {updates: 2, release: 1.33.8-20260115}}
`

func published(a handlertest.Account, topic string) (bodies []string) {
	for _, m := range a.SNS.Messages() {
		if strings.HasSuffix(m.Topic, "-"+topic) {
			bodies = append(bodies, m.Body)
		}
	}
	return bodies
}

func TestARefusedDeliveryHoldsUpNothingAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	for _, refusing := range []string{"event-bus/default", "-ChatTopic", "-Topic"} {
		for _, status := range []int{http.StatusForbidden, http.StatusServiceUnavailable} {
			t.Run(refusing+"/"+http.StatusText(status), func(t *testing.T) {
				t.Parallel()
				a := handlertest.Start(t, incident+"stack: {ChatNotices: problems}")
				a.Network.Faults.Refuse = func(_ wire.Caller, call *wire.Call) *wire.Error {
					if strings.HasSuffix(call.Permissions()[0].Resource, refusing) {
						return wire.Errorf("Refused", "no").WithStatus(status)
					}
					return nil
				}
				r := a.Run(time.Hour)
				if rollback := time.Duration(r.Groups["prod/web"].Updates[1].StartedAt); rollback > 30*time.Minute+20*time.Second {
					t.Errorf("the rollback began at %v", rollback)
				}
				if len(a.Metrics()["NoticesUndelivered Stack=nodetend"]) == 0 {
					t.Error("no metric tells of the refusal")
				}

				a.Network.Faults.Refuse = nil
				rejections := 0
				for _, n := range a.Run(150 * time.Minute).Notices {
					rejections += strings.Count(n.Type, "Setting Rejected")
				}
				simtest.Equal(t, "the rejection's events, chat messages and mails",
					[]int{rejections, len(published(a, "ChatTopic")), len(published(a, "Topic"))}, []int{1, 1, 1})
			})
		}
	}
}

func TestAReleaseThatTheChatRefusesIsCountedAndAnnouncedOnce(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, `
stack: {ChatNotices: all}
groups: {prod/web: {size: 1/1/3}}
parameters: {/nodetend/prod/web/min: 1}
steps: [{at: 0s, publish: {release: 1.33.8-20260304}}]`)
	a.Network.Faults.Refuse = func(_ wire.Caller, call *wire.Call) *wire.Error {
		if strings.HasSuffix(call.Permissions()[0].Resource, "-ChatTopic") {
			return wire.Errorf("Refused", "no").WithStatus(http.StatusForbidden)
		}
		return nil
	}
	simtest.Equal(t, "the notices", len(a.Run(35*time.Minute).Notices), 1)
	simtest.Equal(t, "the refusals", a.Metrics()["NoticesUndelivered Stack=nodetend"], []float64{1})
}

func TestTheChatCanHaveEveryNotice(t *testing.T) {
	t.Parallel()
	a := handlertest.Start(t, incident+"stack: {ChatNotices: all}")
	notices, chat := a.Run(time.Hour).Notices, published(a, "ChatTopic")
	simtest.Equal(t, "the chat messages", len(chat), len(notices))
	if !slices.ContainsFunc(chat, func(body string) bool { return strings.Contains(body, "Update Finished: `prod/web`") }) {
		t.Errorf("the chat has %q", chat)
	}
}
