package plan

import (
	"cmp"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

func autoscaledToNine(f *fixture) {
	to := f.live.ASG.Sizes
	to.Desired = 9
	raise := group.SizeChange{At: f.now, Call: group.SetDesired, From: f.live.ASG.Sizes.Desired, To: to}
	f.facts.History = []group.Activity{{Started: f.now, Changes: []group.SizeChange{raise}}}
	f.resize(to)
}

func installedNow(f *fixture) { f.facts.Created = f.now.Add(time.Second) }

func noHistory(f *fixture) { f.facts.NoHistory = state.Because("", "denied") }

func launchFailed(f *fixture) {
	lastNodePending(f)
	f.facts.History = []group.Activity{{Started: f.now, Failure: "Over the quota."}}
}

var mornings = writeOne(settings.Schedule, "Mon 09:00-12:00 min=8")

func scaledTo(after string) told { return told{condition.Scaled.With("after", after)} }

// editCases begin with a group of 2/6/12. want is empty if it stays so.
var editCases = map[string]struct {
	given script
	want  string
	told  told
}{
	"a raise":                 {script{write("desired=8")}, "2/8/12", scaledTo("2/8/12")},
	"min lifts desired":       {script{write("min=8")}, "8/8/12", scaledTo("8/8/12")},
	"three sizes, one call":   {script{write("min=13 desired=15 max=20")}, "13/15/20", scaledTo("13/15/20")},
	"a cut":                   {script{write("desired=4")}, "2/4/12", told{condition.Scaled.With("undrained", true)}},
	"a drained cut":           {script{write("desired=4 drain=on")}, "2/4/12", told{condition.Scaled.With("drained", true)}},
	"max takes desired down":  {script{write("max=4")}, "2/4/4", scaledTo("2/4/4")},
	"no change":               {script{write("desired=6")}, "", told{condition.NoChangeNeeded.With("edit", "desired 6")}},
	"no change, in a dry run": {script{write("desired=6 dry-run=on")}, "", told{condition.NoChangeNeeded.With()}},

	"seen within the hour": {script{write("desired=8"), after(time.Hour)}, "2/8/12", scaledTo("2/8/12")},
	"too old": {
		script{write("desired=3"), after(61 * time.Minute)}, "",
		told{condition.EditTooOld.With("edit", "desired 3", "how", "write =3 to /nodetend/prod/web/desired")},
	},
	"too old, and from before the stack": {script{write("desired=3"), installedNow, after(2 * time.Hour)}, "", nil},
	"a short pause": {
		script{write("desired=8 paused=on"), ran, after(14 * time.Minute), write("paused=off")}, "2/8/12", scaledTo("2/8/12"),
	},
	"lapsed": {
		script{write("desired=8 paused=on"), ran, after(15 * time.Minute), write("paused=off")}, "",
		told{condition.EditLapsed.With("edit", "desired 8")},
	},
	"a bound does not lapse": {
		script{write("max=20 paused=on"), ran, after(48 * time.Hour), write("paused=off")}, "2/6/20", scaledTo("2/6/20"),
	},
	"a cut from before the install": {
		script{write("max=9"), installedNow}, "", told{condition.EditBeforeInstall.With("edit", "max 9"), condition.SizeDrifted.With()},
	},
	"a raise from before the install": {script{write("max=20"), installedNow}, "2/6/20", scaledTo("2/6/20")},

	"a first value below an autoscaler's": {
		script{autoscaledToNine, write("desired=4")}, "2/9/12", told{condition.FirstValueSkipped.With("autoscaled", true)},
	},
	"a first value, with no history": {script{noHistory, write("desired=4")}, "", told{condition.FirstValueSkipped.With("error", "denied")}},
	"an exact first value":           {script{autoscaledToNine, write("desired==4")}, "2/4/12", scaledTo("2/4/12")},
	"desired is no cut": {
		script{write("desired=3"), ran, autoscaledToNine, write("desired=4")}, "2/9/12", told{condition.DesiredIsNoCut.With("was", 3, "is", 4)},
	},
	"nor is the same desired again": {
		script{write("desired=3"), ran, autoscaledToNine, write("desired=3")}, "2/9/12", told{condition.DesiredIsNoCut.With("was", 3, "is", 3)},
	},
	"max is no cut": {
		script{write("max=7"), ran, resized(10, 12), write("max=8")}, "2/10/12",
		told{condition.MaxIsNoCut.With("was", 7, "is", 8), condition.SizeDrifted.With("want", 8)},
	},
	"superseded": {
		script{write("desired=3 paused=on"), ran, after(time.Minute), write("min=5 paused=off")}, "5/6/12",
		told{condition.EditSuperseded.With("edit", "desired 3", "raise", "min 5"), condition.Scaled.With()},
	},

	"a conflict":              {script{write("min=20")}, "", told{condition.EditConflict.With("edit", "min 20")}},
	"its other half follows":  {script{write("min=20"), ran, write("max=30")}, "20/20/30", scaledTo("20/20/30")},
	"paused":                  {script{write("desired=8 paused=on")}, "", told{condition.EditStopped.With("why", "paused")}},
	"only updates are paused": {script{write("desired=8 paused=updates")}, "2/8/12", scaledTo("2/8/12")},
	"the group is being made": {script{write("desired=8"), status(group.Creating)}, "", told{condition.EditDeferred.With("why", "CREATING")}},
	"a dry run":               {script{write("desired=8 dry-run=on")}, "", told{condition.DryRunEdit.With("after", "2/8/12")}},
	"a cut while drain can't be read": {
		script{write("drain=?"), ran, write("desired=4")}, "", told{condition.EditCannotRemove.With("why", "drain")},
	},
	"a raise meanwhile": {script{write("drain=?"), ran, write("desired=8")}, "2/8/12", scaledTo("2/8/12")},

	"refused": {script{answers(machine.Refused), write("max=20")}, "", told{condition.EditRefused.With("edit", "max 20")}},
	"refused, and tried again": {
		script{answers(machine.Refused), write("max=20"), ran, answers(""), after(10 * time.Minute)}, "2/6/20", scaledTo("2/6/20"),
	},
	"rejected": {
		script{answers(machine.Invalid), write("max=20")}, "", told{condition.SizesRejected.With("edit", "max 20"), condition.SizeDrifted.With()},
	},
	"rejected, and not tried again": {script{answers(machine.Invalid), write("max=20"), ran, answers(""), after(time.Hour)}, "", nil},

	"an entry starts": {script{mornings}, "8/8/12", scaledTo("8/8/12")},
	"overridden by it": {
		script{mornings, ran, write("min=3")}, "8/8/12", told{condition.EditOverridden.With("edit", "min 3", "value", 8)},
	},
	"applied at its end": {script{mornings, ran, write("min=3"), ran, after(3 * time.Hour)}, "3/8/12", scaledTo("3/8/12")},

	"drift is left": {script{write("max=12"), ran, resized(6, 20)}, "2/6/20", told{condition.SizeDrifted.With("is", 20, "want", 12)}},
	"drift is reverted": {
		script{write("max=12 drift=revert"), ran, resized(6, 20)}, "", told{condition.SizeReverted.With("is", 20), condition.Scaled.With()},
	},
	"but not while paused": {
		script{write("max=12 drift=revert"), ran, write("paused=on"), resized(6, 20)}, "2/6/20",
		told{condition.SizeDrifted.With("why", "paused")},
	},
	"nor to a max that was never in force": {
		script{write("max=9 drift=revert"), installedNow}, "",
		told{condition.EditBeforeInstall.With(), condition.SizeDrifted.With("why", "never")},
	},
	"desired never drifts": {script{write("desired=6 drift=revert"), ran, resized(9, 12)}, "2/9/12", nil},

	"the nodes come":       {script{write("desired=8"), ran, after(10 * time.Minute)}, "2/8/12", nil},
	"they are not due yet": {script{write("desired=8"), ran, launchFailed, after(9 * time.Minute)}, "2/8/12", nil},
	"they have not come": {
		script{write("desired=8"), ran, launchFailed, after(10 * time.Minute)}, "2/8/12",
		told{condition.NodesNotCome.With("serving", 7, "failures", "quota")},
	},
}

func TestWhatBecomesOfAnEdit(t *testing.T) {
	for name, test := range editCases {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, sizes(2, 6, 12))
			test.given.play(f)
			f.run()
			if again := f.run(); len(again) > 0 {
				t.Errorf("the next execution sends %+v", again)
			}
			if got, want := f.live.ASG.Sizes.String(), cmp.Or(test.want, "2/6/12"); got != want {
				t.Errorf("the group is %s; want %s", got, want)
			}
			decisiontest.Are(t, f.told, test.told...)
		})
	}
}
