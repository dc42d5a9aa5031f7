package state

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// Tables and running executions outlive a deployment. These documents may gain fields;
// a change that needs one renamed or removed here needs a new format version instead.

const stateOfFormat1 = `{
	"baseline": {
		"shape": {
			"asg": "eks-web", "sizes": {"min": 1, "desired": 3, "max": 9}, "template": {"id": "id", "version": "2"},
			"zones": ["eu-west-1a"]
		},
		"at": "2026-03-02T09:00:00Z", "channel": {"amiType": "AL2023_x86_64_STANDARD", "kubernetes": "1.33"},
		"stints": [{"release": "1.33.8-20260304", "began": "2026-03-02T09:00:00Z", "since": "2026-03-02T09:00:00Z", "outside": true}]
	},
	"edits": {
		"min": {
			"settled": {"edit": "2@1772442000000", "number": 2}, "inForce": true, "acted": 3, "waiting": "3@1772442060000",
			"heldSince": "2026-03-02T09:00:00Z", "conflicted": true
		},
		"desired": {
			"settled": {"edit": "2@1772442000000", "number": 4}, "inForce": true, "acted": 5, "waiting": "3@1772442060000",
			"heldSince": "2026-03-02T09:00:00Z", "conflicted": true
		},
		"max": {
			"settled": {"edit": "2@1772442000000", "number": 6}, "inForce": true, "acted": 7, "waiting": "3@1772442060000",
			"heldSince": "2026-03-02T09:00:00Z", "conflicted": true
		},
		"sending": {
			"token": "token", "at": "2026-03-02T09:00:00Z", "id": "id", "endSeen": true, "resize": {"min": 8, "desired": 9, "max": 1},
			"before": {"min": 1, "desired": 3, "max": 9}, "edits": {"max": {"edit": "2@1772442000000", "number": 2}}, "lagging": 3
		},
		"retryAt": "2026-03-02T09:00:00Z", "grownFrom": {"min": 1, "desired": 3, "max": 9},
		"awaited": {"nodes": 4, "since": "2026-03-02T09:00:00Z"}
	},
	"notified": {
		"pending": [{"id": "id", "time": "2026-03-02T09:00:00Z", "group": "prod/web", "type": "Scaled",
			"message": "message", "needsPerson": true}],
		"told": {"edits": "told"}
	},
	"removal": {
		"for": "surplus", "plan": {"keep": ["i-1"], "remove": ["i-2"], "target": {"min": 1, "desired": 3, "max": 9}},
		"began": "2026-03-02T09:00:00Z", "protected": ["i-1"], "lowered": "2026-03-02T09:00:00Z", "drains": true,
		"asked": {"step": "Inspect", "token": "token"}, "blockers": ["blockers"], "cordoned": true,
		"retryAt": "2026-03-02T09:00:00Z"
	},
	"reshape": {
		"met": {"image": "met"}, "launch": {"template": {"id": "id", "version": "2"}, "type": "m6i.large", "image": "ami-0a1b2c3d"},
		"added": {"for": "for", "token": "token", "version": "2"}, "owed": true,
		"twin": {
			"name": "web", "sizes": {"min": 1, "desired": 3, "max": 9}, "token": "token", "created": true,
			"arrival": {"since": "2026-03-02T09:00:00Z", "asked": {"step": "Inspect", "token": "token"}, "ready": true},
			"failure": "failure", "undone": true, "retryAt": "2026-03-02T09:00:00Z", "aside": true
		},
		"recycling": {
			"token": "token", "started": true,
			"batch": {
				"before": {"min": 1, "desired": 3, "max": 9}, "nodes": 3, "outdated": 4, "grown": true,
				"arrival": {"since": "2026-03-02T09:00:00Z", "asked": {"step": "Inspect", "token": "token"}, "ready": true},
				"stuck": true
			},
			"failure": "failure"
		}
	},
	"rollout": {
		"run": {
			"token": "token", "at": "2026-03-02T09:00:00Z", "id": "id", "endSeen": true, "from": "1.33.8-20260115",
			"to": "1.33.8-20260304", "goal": "goal", "method": "replace", "rollback": true, "release": "1.33.8-20260304",
			"types": ["m6i.large"], "template": {"id": "id", "version": "2"}, "ours": true, "pacing": true
		},
		"tries": [{"goal": "goal", "failed": 5, "last": "2026-03-02T09:00:00Z"}],
		"check": {
			"asked": {"step": "Inspect", "token": "token"}, "goal": "goal", "until": "2026-03-02T09:00:00Z", "trouble": "trouble"
		}
	},
	"subject": {"name": "web", "arn": "arn", "asg": "eks-web"},
	"surplus": {
		"watch": {
			"ours": true,
			"baseline": {
				"asg": "eks-web", "sizes": {"min": 1, "desired": 3, "max": 9}, "template": {"id": "id", "version": "2"},
				"zones": ["eu-west-1a"]
			},
			"high": 6, "last": {"min": 1, "desired": 3, "max": 9}, "roseAt": "2026-03-02T09:00:00Z",
			"adding": {"token": "token", "nodes": 7, "desired": 8}, "unmet": "unmet", "gaveUp": true,
			"write": {"token": "token", "before": {"min": 1, "desired": 3, "max": 9}, "landed": true, "disturbed": true}
		},
		"leftover": {"asg": "eks-web", "max": 9, "raised": 1, "fits": 2, "token": "token", "retryAt": "2026-03-02T09:00:00Z"}
	},
	"updates": {"seen": ["seen"], "lastChange": "2026-03-02T09:00:00Z"}
}`

const payloadOfFormat1 = `{
	"group": "prod/web",
	"owner": "owner",
	"turns": 5,
	"next": "Scale",
	"reason": "reason",
	"seconds": 6,
	"order": {
		"token": "token", "expires": "2026-03-02T09:00:00Z", "nodegroup": "web", "asg": "eks-web", "selfManaged": true,
		"sizes": {"min": 1, "desired": 3, "max": 9}, "roster": "roster", "resize": {"min": 7, "desired": 8, "max": 9},
		"instances": ["i-1"], "pace": {"unavailable": {"nodes": 1, "percent": 2}, "minimal": true}, "release": "1.33.8-20260304",
		"kubernetes": "1.33", "template": {"id": "id", "version": "2"}, "types": ["m6i.large"], "image": "ami-0a1b2c3d",
		"twin": "twin"
	},
	"outcome": {
		"token": "token", "result": "accepted", "id": "id", "message": "message",
		"inspection": {
			"nodes": [{"id": "i-1", "ready": true, "held": "held", "moving": {"cpu": 3, "memory": 4, "pods": 5},
				"largest": {"cpu": 6, "memory": 7, "pods": 8}, "free": {"cpu": 9, "memory": 1, "pods": 2}}],
			"elsewhere": {"cpu": 3, "memory": 4, "pods": 5}, "roomiest": {"cpu": 6, "memory": 7, "pods": 8},
			"obstacles": ["obstacles"], "cordoned": ["i-2"]
		},
		"drainage": {"remaining": 9, "evicted": 1, "blockers": ["blockers"]}
	},
	"match": {"listing": "listing", "names": ["web"]},
	"fleetSize": 2,
	"error": {"Error": "Failed", "Cause": "cause"}
}`

func decode(t *testing.T, document []byte, into any) {
	t.Helper()
	if err := json.Unmarshal(document, into); err != nil {
		t.Fatal(err)
	}
}

// survives checks that what was read from a document is written as the same document.
func survives(t *testing.T, document string, read any) {
	t.Helper()
	written, err := json.Marshal(read)
	if err != nil {
		t.Fatal(err)
	}
	var want, got any
	decode(t, []byte(document), &want)
	decode(t, written, &got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-read +written):\n%s", diff)
	}
}

var web = group.Ref{Cluster: "prod", Name: "web"}

func itemsOf(t *testing.T, document string, format func(string) int) map[string]Item {
	t.Helper()
	var bodies map[string]json.RawMessage
	decode(t, []byte(document), &bodies)
	items := map[string]Item{}
	for name, body := range bodies {
		items[name] = Item{Format: format(name), Body: body}
	}
	return items
}

func open(t *testing.T, items map[string]Item) State {
	t.Helper()
	s, err := Open(web, items)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// What each phase of format 1 becomes is tested by resuming it, in internal/sim/upgrade.
func TestFormat1OpensAndIsReplacedWholeByTheNextWrite(t *testing.T) {
	items := itemsOf(t, stateOfFormat1, func(string) int { return 1 })
	old := open(t, items)
	if old.Ledger.Max.Waiting != "3@1772442060000" || old.History.TriesAt("goal").Failed != 5 || old.Leftover.Max.Before != 9 ||
		old.Replacement() != "web" || !old.Removal.Cordoned || old.Baseline.Current().Release != "1.33.8-20260304" {
		t.Errorf("the state is %+v", old)
	}
	next := old.Clone()
	if next.Differs(old) {
		t.Error("an upgrade alone counts as a change, so it would start an execution for every group")
	}

	for name, body := range next.Changes(old) {
		if items[name] = (Item{Format: Format(name), Body: body}); body == nil {
			delete(items, name)
		}
	}
	if again := open(t, items); again.upgraded || again.Differs(old) {
		t.Errorf("after the write the state differs in %s", again.Changes(old))
	}
}

func TestAnItemFromALaterReleaseIsRefused(t *testing.T) {
	items := itemsOf(t, `{"operation": {}, "notified": {"told": {"drift": "x"}}}`, Format)
	items["operation"] = Item{Format: Format("operation") + 1, Body: items["operation"].Body}
	if s, err := Open(web, items); err == nil || len(s.Notified.Told) != 1 {
		t.Errorf("got %+v, %v; want an error, and the items that can be read", s, err)
	}
}

func TestAPayloadOfFormat1Opens(t *testing.T) {
	var payload machine.Payload
	decode(t, []byte(payloadOfFormat1), &payload)
	// The drain function now checks the room itself, so an inspection's sums of room are read again and not carried over.
	sums := regexp.MustCompile(`,\s*"(elsewhere|roomiest|largest|free)":\s*{[^}]*}`)
	// The sweep now tells of the fleet's size itself, and counts it again each time.
	fleetSize := regexp.MustCompile(`"fleetSize":\s*\d+,`)
	survives(t, fleetSize.ReplaceAllString(sums.ReplaceAllString(payloadOfFormat1, ""), ""), payload)
}
