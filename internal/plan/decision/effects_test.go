package decision_test

import (
	"testing"

	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
)

func TestTwoCausesOfOneTopicDoNotDisplaceEachOther(t *testing.T) {
	outbox := &notice.Outbox{}
	for range 3 {
		e := decision.NewEffects(decisiontest.Now, decisiontest.Web, outbox)
		for _, cause := range []string{"first", "second"} {
			e.NotifyOnce("topic", cause, e.Notice(notice.UpdateBlocked, "%s", cause))
		}
	}
	if len(outbox.Pending) != 1 || outbox.Pending[0].Message != "first" {
		t.Errorf("three decisions told %+v", outbox.Pending)
	}
}
