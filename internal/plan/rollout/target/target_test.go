package target

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/operation/leftover"
	"github.com/nodetend/nodetend/internal/plan/rollout/gate"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

const (
	oldest, running, middle, newest = "1.33.8-20251201", decisiontest.OldRelease, "1.33.8-20260201", decisiontest.NewRelease
	imageA, imageB                  = "ami-0aaaaaaaaaaaaaaaa", "ami-0bbbbbbbbbbbbbbbb"
)

var ownTemplate = group.Template{ID: "lt-own", Version: "1"}

type setup func(*gate.Request, *decisiontest.Facts)

// request is about a group that took its release a day ago, and whose own template names m5.large and imageA.
func request(assignments string, setups ...setup) gate.Request {
	now, template := decisiontest.Now, ownTemplate
	facts := &decisiontest.Facts{
		Known:       []release.Release{{Name: newest, Published: now.Add(-time.Hour)}, {Name: middle, Published: now.Add(-72 * time.Hour)}},
		Alarms:      map[string]group.Alarm{"loud": {Exists: true, Firing: true}},
		Launches:    map[group.Template]group.Launch{template: {Template: template, Type: "m5.large", Image: imageA}},
		Images:      map[string]group.Image{imageB: {State: "available", Architecture: "x86_64"}},
		TypeClasses: map[string][]string{"m5.large": {"x86_64"}, "m6i.large": {"x86_64"}, "m6g.large": {"arm64"}},
	}
	in := decisiontest.Input(facts, decisiontest.Sizes(2, 3, 6), strings.Fields(assignments)...)
	in.Group.Template, in.Rights = template, group.Rights{LaunchTemplates: true, SelfManaged: true, Replace: true}
	r := gate.Request{Input: in, History: &state.History{}, Baseline: &state.Baseline{}}
	r.Leftover = leftover.Restorer{Leftover: &state.Leftover{}}
	r.Baseline.Ran(state.ReleasePeriod{Release: running, Began: now.Add(-24 * time.Hour)}, now)
	for _, s := range setups {
		if s != nil {
			s(&r, facts)
		}
	}
	return r
}

func custom(r *gate.Request, _ *decisiontest.Facts) { r.Group.AMIType = release.Custom }

// sourced is a group on imageA, whose image-source has published imageB since.
func sourced(r *gate.Request, f *decisiontest.Facts) {
	r.Group.AMIType, r.Group.ImageSource, r.Group.Architecture = release.Custom, string(r.Settings.ImageSource), "x86_64"
	r.Group.Release, f.Known = imageA+"@100@golden-1", []release.Release{{Name: imageB + "@200@golden-2"}}
	r.Baseline.Periods = []state.ReleasePeriod{{Release: r.Group.Release}}
}

func sourcedAnd(edit func(*group.Image)) setup {
	return func(r *gate.Request, f *decisiontest.Facts) {
		sourced(r, f)
		image := f.Images[imageB]
		edit(&image)
		f.Images[imageB] = image
	}
}

func nothingInSource(r *gate.Request, f *decisiontest.Facts) {
	sourced(r, f)
	f.Known = nil
}

func deprecate(i *group.Image) { i.Deprecated = decisiontest.Now }

// alarmed has on-alarm take the group back from the release that it runs.
func alarmed(r *gate.Request, _ *decisiontest.Facts) {
	r.History.Rollback = &state.Rollback{From: change.Change{From: oldest, To: running, Release: running}, At: r.Now}
}

func withdrawn(_ *gate.Request, f *decisiontest.Facts) { f.Known[0].Withdrawn = true }

// halfFailed leaves one node on the newest release.
func halfFailed(r *gate.Request, _ *decisiontest.Facts) {
	bad := group.Template{ID: "lt-1", Version: "2"}
	r.ASG.Instances[0].Template = bad
	r.History.Partial = &state.Partial{
		Change: change.Change{From: running, To: newest, Release: newest}, Began: r.Now.Add(-time.Hour), ASG: r.ASG.Name,
		Templates: []group.Template{bad},
	}
}

func rejected(setting, words string) *condition.Condition {
	return condition.SettingRejected.With("setting", setting, "why", words)
}

// nextCase is what Next makes of some settings. A hold that has a notice is what is told, unless told gives another.
type nextCase struct {
	set       string
	setup     setup
	next      string
	hold      *condition.Entry
	emergency bool
	told      *condition.Condition
}

// check asks twice, since nothing may be told twice.
func (c nextCase) check(t *testing.T, r gate.Request) (p decision.Pending) {
	t.Helper()
	for range 2 {
		p = Next(r)
		decisiontest.Is(t, p.Why, decisiontest.Any(c.hold))
		if p.Next != c.next || p.Change.Emergency != c.emergency {
			t.Errorf("got %q, with emergency %v", p, p.Change.Emergency)
		}
	}
	if c.told == nil && c.hold != nil && c.hold.Notice != "" {
		c.told = c.hold.With()
	}
	decisiontest.Tells(t, r.Input, c.told)
	return p
}

func movedByAnother(r *gate.Request, _ *decisiontest.Facts) {
	r.Baseline.Periods = []state.ReleasePeriod{{Release: newest}, {Release: running, Began: r.Now, Outside: true}}
}

func tookItSince(r *gate.Request, _ *decisiontest.Facts) {
	r.Baseline.Periods = []state.ReleasePeriod{{Release: oldest}, {Release: running, Began: r.Now}}
}

func hadM6i(r *gate.Request, _ *decisiontest.Facts) {
	r.History.Previous, r.History.PreviousUntil = change.Shape{Types: []string{"m6i.large"}}, r.Now.Add(-time.Hour)
}

func met(r *gate.Request, _ *decisiontest.Facts) {
	r.History.Fulfilled(r.Settings, settings.InstanceType)
}

func unpublished(_ *gate.Request, f *decisiontest.Facts) { f.Known = nil }

// halfRecycled is a self-managed group whose nodes are older than its template.
func halfRecycled(r *gate.Request, _ *decisiontest.Facts) {
	r.Group.SelfManaged, r.ASG.Template, r.History.RecycleIncomplete = true, r.Group.Template, true
}

const source = "image-source=self/golden-* "

var unsuitableSetting = condition.SettingUnsuitable

var changeCases = map[string]nextCase{
	"nothing asked":             {set: "enroll=on"},
	"latest":                    {set: "release=latest", next: newest},
	"AWS recommends none":       {set: "release=latest", setup: unpublished, hold: condition.NoRelease},
	"the newest that is ripe":   {set: "release=latest min-age=2d", next: middle},
	"the first to ripen":        {set: "release=latest min-age=9d", next: middle, hold: condition.TooYoung},
	"the newest is denied":      {set: "release=latest deny=" + newest, next: middle},
	"the newest is withdrawn":   {set: "release=latest", setup: withdrawn, next: middle},
	"one that is expedited":     {set: "release=latest min-age=9d expedite=20260304", next: newest},
	"expedited, but not newest": {set: "release=latest freeze=2026-03-09 expedite=20260201", next: middle},
	"expedited and denied":      {set: "release=latest expedite=20260304 deny=20260304", next: middle},
	"the newest approved": {
		set: "release=latest approval=required approved=20260201", next: middle,
		told: condition.ApprovalNeeded.With("build", "20260304", "level", "prod/web"),
	},
	"approval alone holds it": {
		set: "release=latest cluster:approval=required", next: newest, hold: condition.Unapproved,
		told: condition.ApprovalNeeded.With("build", "20260304", "level", "prod"),
	},
	"a freeze holds it too":      {set: "release=latest approval=required freeze=2026-03-09", next: newest, hold: condition.Unapproved},
	"a rollback needs none":      {set: "approval=required release=" + oldest, next: oldest, emergency: true},
	"pinned to what it runs":     {set: "release=" + running},
	"a forward pin waits":        {set: "alarms=loud release=" + middle, next: middle, hold: condition.AlarmFiring},
	"a backward pin does not":    {set: "alarms=loud release=" + oldest, next: oldest, emergency: true},
	"an earlier backward pin":    {set: "alarms=loud release=" + oldest, setup: tookItSince, next: oldest, hold: condition.AlarmFiring},
	"a denied pin":               {set: "deny=" + middle + " release=" + middle, hold: unsuitableSetting, told: rejected("release", "denied")},
	"another Kubernetes version": {set: "release=1.34.1-20260304", hold: unsuitableSetting, told: rejected("release", "Kubernetes 1.33")},
	"a release for a custom AMI": {set: "release=latest", setup: custom, hold: unsuitableSetting, told: rejected("release", "custom AMI")},

	"a default for AWS's AMIs":         {set: "fleet:release=latest", setup: custom},
	"a default of another family":      {set: "fleet:release=1.52.0-29cc92cc"},
	"a default of another version":     {set: "fleet:release=1.34.1-20260304"},
	"a source where EKS picks":         {set: "image-source=self/golden-*", told: rejected("image-source", "EKS chooses")},
	"a default source where EKS picks": {set: "fleet:image-source=self/golden-* release=latest", next: newest},
	"recycle for a managed group":      {set: "recycle=on", told: rejected("recycle", "self-managed")},

	"rollback lists what it runs":    {set: "rollback=" + running + " freeze=2026-03-09", setup: tookItSince, next: oldest, emergency: true},
	"it goes back before it goes on": {set: "release=latest rollback=" + running, setup: tookItSince, next: oldest, emergency: true},
	"it ran nothing before":          {set: "rollback=" + running, told: condition.NothingToGoBackTo.With("to", running)},
	"what it ran before is denied": {
		set: "release=latest deny=" + oldest + " rollback=" + running, setup: tookItSince, next: newest, told: condition.NothingToGoBackTo.With(),
	},
	"rollback lists the newest":     {set: "release=latest rollback=" + newest, next: middle},
	"rollback lists its pin":        {set: "release=" + newest + " rollback=" + newest, next: newest, hold: condition.Denied},
	"rollback can't be read":        {set: "release=latest rollback=?", next: newest, hold: condition.SettingUnreadable},
	"rollback lists half an update": {set: "rollback=" + newest, setup: halfFailed, next: running, emergency: true},
	"and what it had is denied": {
		set: "rollback=" + newest + " deny=" + running, setup: halfFailed, next: running, hold: condition.Denied, emergency: true,
	},
	"on-alarm takes it back": {set: "release=latest alarms=loud", setup: alarmed, next: oldest, emergency: true},

	"a source's latest":             {set: source + "release=latest", setup: sourced, next: imageB},
	"a source's build, pinned":      {set: source + "release=golden-2", setup: sourced, next: imageB},
	"a build that the source lacks": {set: source + "release=golden-3", setup: sourced, hold: condition.NoImage},
	"an empty source":               {set: source + "release=latest", setup: nothingInSource, hold: condition.NoImage},
	"a source's build, denied":      {set: source + "release=latest deny=golden-2", setup: sourced, next: imageB, hold: condition.Denied},
	"an image deprecated since the poll": {
		set: source + "release=latest", setup: sourcedAnd(deprecate), next: imageB, hold: condition.ImageUnusable,
	},
	"an image of another architecture": {
		set: source + "release=latest", setup: sourcedAnd(func(i *group.Image) { i.Architecture = "arm64" }),
		next: imageB, hold: condition.ImageUnusable,
	},
	"a denied image": {set: "image=" + imageB + " deny=" + imageB, setup: custom, next: imageB, hold: condition.Denied},
	"an image that needs approval": {
		set: "approval=required image=" + imageB, setup: custom, next: imageB, hold: condition.Unapproved, told: condition.ApprovalNeeded.With(),
	},
	"someone rolled it back": {set: "release=latest", setup: movedByAnother, hold: condition.ReleaseMoved},

	"a type":               {set: "instance-type=m6i.large", next: "m6i.large"},
	"the type that it has": {set: "instance-type=m5.large"},
	"another architecture": {
		set: "instance-type=m6g.large", next: "m6g.large", hold: unsuitableSetting, told: rejected("instance-type", "architecture"),
	},
	"someone undid the type":   {set: "instance-type=m6i.large", setup: met, next: "m6i.large", hold: condition.ShapeChanged},
	"an image":                 {set: "image=" + imageB, setup: custom, next: imageB},
	"an image where EKS picks": {set: "image=" + imageB, next: imageB, hold: unsuitableSetting, told: rejected("image", "EKS chooses")},
	"a release before a type":  {set: "release=latest instance-type=m6i.large", next: newest},
	"a type while it ripens":   {set: "release=latest min-age=9d instance-type=m6i.large", next: "m6i.large"},
	"the previous type first":  {set: "release=latest instance-type=m6i.large", setup: hadM6i, next: "m6i.large", emergency: true},
	"replace without a drain": {
		set: "release=latest strategy=replace", next: newest, hold: unsuitableSetting, told: rejected("strategy", "drain"),
	},
	"the rest of a recycle":     {set: "drain=on", setup: halfRecycled, next: ownTemplate.String()},
	"the rest, with drain off":  {set: "drain=off", setup: halfRecycled, next: ownTemplate.String(), hold: condition.Unrecyclable},
	"back from half an update":  {set: "release=" + running, setup: halfFailed, next: running, emergency: true},
	"half an update, denied":    {set: "deny=" + newest, setup: halfFailed, told: condition.DeniedNodesLeft.With("nodes", "1 node")},
	"half an update, once more": {set: "release=latest", setup: halfFailed, next: newest},
}

func TestTheNextChange(t *testing.T) {
	for name, test := range changeCases {
		t.Run(name, func(t *testing.T) { test.check(t, request(test.set, test.setup)) })
	}
}

func TestEveryHoldHasACase(t *testing.T) {
	var holds []*condition.Entry
	for _, cases := range []map[string]nextCase{changeCases, versionCases, replacementCases, renewalCases} {
		for _, test := range cases {
			holds = append(holds, test.hold)
		}
	}
	decisiontest.HasEveryHold(t, "target", holds)
}

func TestWhatWithdrawsAChangeThatHasBegun(t *testing.T) {
	forward := change.Change{Kind: change.InPlace, Release: newest}
	retype := change.Change{Kind: change.Recycle, Asked: change.Shape{Types: []string{"m6i.large"}}}
	for name, test := range map[string]struct {
		change change.Change
		set    string
		setup  setup
		want   string
	}{
		"still latest":          {change: forward, set: "release=latest"},
		"a newer one came":      {change: change.Change{Release: middle}, set: "release=latest"},
		"pinned to it":          {change: forward, set: "release=" + newest, setup: withdrawn},
		"paused":                {change: forward, set: "release=latest paused=on"},
		"release can't be read": {change: forward, set: "release=?"},
		"release deleted":       {change: forward, want: "now off"},
		"pinned elsewhere":      {change: forward, set: "release=" + running, want: "now " + running},
		"denied":                {change: forward, set: "release=latest deny=" + newest, want: "denied"},
		"withdrawn by AWS":      {change: forward, set: "release=latest", setup: withdrawn, want: "withdrawn"},
		"a rollback, unpinned": {
			change: change.Change{Release: oldest, Backward: true}, set: "release=latest", want: "now latest",
		},
		"another strategy": {
			change: change.Change{Kind: change.Replace, Release: newest}, set: "release=latest", want: "strategy",
		},
		"the same type":      {change: retype, set: "asg=eks-web instance-type=m6i.large"},
		"type can't be read": {change: retype, set: "asg=eks-web instance-type=?"},
		"another type":       {change: retype, set: "asg=eks-web instance-type=m5.large", want: "m6i.large"},
		"another asg":        {change: retype, set: "asg=other instance-type=m6i.large", setup: halfRecycled, want: "asg"},
		"recycle off":        {change: change.Change{Kind: change.Recycle}, set: "asg=eks-web", want: "recycle"},
	} {
		t.Run(name, func(t *testing.T) {
			r := request(test.set, test.setup)
			r.Change = test.change
			why := cmp.Or(WhyWithdrawn(r), &state.Reason{})
			decisiontest.Mentions(t, why.Message, test.want)
		})
	}
}

func TestOnlyALaterEditAsksForARollback(t *testing.T) {
	forward, reimage := change.Change{Release: newest}, change.Change{Replaces: change.Shape{Image: imageA}}
	for name, test := range map[string]struct {
		change change.Change
		set    string
		want   bool
	}{
		"an older pin":       {forward, "release=" + running, true},
		"the same pin":       {forward, "release=" + newest, false},
		"latest":             {forward, "release=latest", false},
		"the previous image": {reimage, "image=" + imageA, true},
		"another image":      {reimage, "image=" + imageB, false},
	} {
		in := request(test.set)
		later, earlier := AsksBack(in, test.change, in.Now.Add(-time.Hour)), AsksBack(in, test.change, in.Now)
		if later != test.want || earlier {
			t.Errorf("%s: written after the change began it is %v, and written before it %v", name, later, earlier)
		}
	}
}
