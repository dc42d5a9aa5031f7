package cli

import (
	"context"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// askEvery spaces the searches for a cause, each of which may have the drain function list a cluster's pods.
const askEvery = time.Minute

// explain tells what holds the work up. It looks as each phase begins, and then while nothing moves.
func (w *watcher) explain(ctx context.Context, g reading) error {
	still := g.Now.Sub(w.movedAt) >= askEvery
	dueAgain := still && g.Now.Sub(w.askedAt) >= askEvery
	due := dueAgain || w.askedAt.IsZero()
	if w.last.Phase == "" || !due {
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
	w.askedAt = g.Now
	if !still {
		found.Change.WaitsFor = nil // A budget that lets pods go one by one holds nothing up.
	}
	w.tellCauses(g, found, waits)
	return nil
}

// causes are what holds the work up at one moment.
type causes struct {
	problems          []status.Problem
	waitsFor, unknown string
	stuck             bool
}

// tellCauses tells each cause once for as long as it lasts, and tells when the work is no longer stuck.
// waits says that a budget or a pod is still in the way, if only for now.
func (w *watcher) tellCauses(g reading, found status.Group, waits bool) {
	before := w.told
	stillStuck := before.stuck && waits
	w.told = causes{
		problems: found.Problems, waitsFor: phrase.Clauses(found.Change.WaitsFor), unknown: found.Change.Unknown,
		stuck: stillStuck || found.State == status.Blocked,
	}
	var lines []terminal.Row
	say := func(label string, tone terminal.Tone, text string) {
		lines = append(lines, terminal.Row{tone.Textf("%-13s", label), terminal.Normal.Text(text)})
	}
	for _, p := range found.Problems {
		if !slices.Contains(before.problems, p) {
			say(string(p.State), terminal.Bad, phrase.Sentences(p.Cause, p.Detail, p.Advice, "Run: "+p.Command))
		}
	}
	if w.told.waitsFor != "" && w.told.waitsFor != before.waitsFor {
		say("waits for", terminal.Warning, w.told.waitsFor)
	}
	if w.told.unknown != "" && w.told.unknown != before.unknown {
		say("unknown", terminal.Warning, w.told.unknown)
	}
	if before.stuck && !w.told.stuck && w.told.unknown == "" && !found.Undoing {
		say(string(w.last.Phase), terminal.Good, "No longer stuck on that.")
	}
	if w.json && len(lines) > 0 {
		w.out.JSONLine(watchEvent{Time: g.Now, Group: g.Ref, Change: found.Change, Live: found.Live, Problems: found.Problems})
		return
	}
	for _, line := range lines {
		w.line(g.Now, g.Ref, line...)
	}
}
