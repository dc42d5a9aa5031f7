package cli

import (
	"context"
	"time"

	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// askEvery spaces the looks for a cause, each of which may have the drain function list a cluster's pods.
const askEvery = time.Minute

// explain tells what holds the work up. It looks as each phase begins, and then while nothing moves.
func (w *watcher) explain(ctx context.Context, g glimpse) error {
	still := g.Now.Sub(w.movedAt) >= askEvery
	if w.last.Phase == "" || !w.askedAt.IsZero() && (!still || g.Now.Sub(w.askedAt) < askEvery) {
		return nil
	}
	found := status.Of(g.Snapshot, plan.Action{})
	if found.Change == nil {
		return nil
	}
	found.Change.Progress = w.last
	if err := newExplainer(w.acct).explain(ctx, g.Snapshot, &found); err != nil {
		return err
	}
	waits := len(found.Change.WaitsFor) > 0
	if w.askedAt = g.Now; !still {
		found.Change.WaitsFor = nil // A budget that lets pods go one by one holds nothing up.
	}
	w.tellCauses(g, found, waits)
	return nil
}

// tellCauses tells each cause once for as long as it lasts, and tells when the work is no longer stuck.
// waits says that a budget or a pod is still in the way, if only for now.
func (w *watcher) tellCauses(g glimpse, found status.Group, waits bool) {
	const stuck = "stuck"
	told, fresh := w.causes, false
	w.causes = map[string]bool{stuck: found.State == status.Blocked || told[stuck] && waits}
	isNew := func(cause string) bool {
		w.causes[cause] = true
		fresh = fresh || cause != "" && !told[cause]
		return cause != "" && !told[cause]
	}
	say := func(label string, tone terminal.Tone, text string) {
		if !w.json {
			w.line(g.Now, g.Ref, tone.Textf("%-13s", label), terminal.Normal.Text(text))
		}
	}
	for _, p := range found.Problems {
		if isNew(p.Cause + p.Detail) {
			say(string(p.State), terminal.Bad, phrase.Sentences(p.Cause, p.Detail, p.Advice, "Run: "+p.Command))
		}
	}
	if waitsFor := phrase.Clauses(found.Change.WaitsFor); isNew(waitsFor) {
		say("waits for", terminal.Warning, waitsFor)
	}
	if isNew(found.Change.Unknown) {
		say("unknown", terminal.Warning, found.Change.Unknown)
	}
	if told[stuck] && !w.causes[stuck] && found.Change.Unknown == "" && !found.Undoing {
		say(string(w.last.Phase), terminal.Good, "No longer stuck on that.")
		fresh = true
	}
	if fresh && w.json {
		w.out.JSONLine(watchEvent{Time: g.Now, Group: g.Ref, Change: found.Change, Live: found.Live, Problems: found.Problems})
	}
}
