package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/review"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/status/phase"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// watchEvent is one line of watch --json. It has a change, a notice or an end.
type watchEvent struct {
	Time   time.Time      `json:"time"`
	Group  group.Ref      `json:"group,omitzero"`
	Change *status.Work   `json:"change,omitempty"`
	Live   *group.Sizes   `json:"live,omitempty"`
	Notice *notice.Notice `json:"notice,omitempty"`
	// Problems come with a change that is stuck.
	Problems []status.Problem `json:"problems,omitempty"`
	End      *watchEnd        `json:"end,omitempty"`
}

type watchEnd struct {
	OK     bool        `json:"ok"`
	Reason string      `json:"reason"`
	Phases []phaseTime `json:"phases"`
	// Failed are the groups of a cluster or the fleet whose work failed.
	Failed []group.Ref `json:"failed,omitempty"`
}

type phaseTime struct {
	Phase   phase.Phase `json:"phase"`
	Seconds int         `json:"seconds"`
}

// watcher is what has been seen of a group since watch began.
type watcher struct {
	*app
	acct *account.Account
	feed *noticeFeed
	// among is set if other groups are watched too. Each line then names its group.
	among bool

	title      string
	last       phase.Progress
	lastAt     time.Time
	phaseBegan time.Time
	end        watchEnd

	// askedAt is when the causes of a hold-up were last looked for, and told has those that were found then.
	movedAt, askedAt time.Time
	told             causes

	// update is EKS's version update, for a group whose updates nodetend does not follow.
	update    string
	described map[string]bool
}

func (a *app) watchCommand() *cobra.Command {
	var timeout duration
	cmd := &cobra.Command{
		Use:   "watch [CLUSTER[/GROUP]]",
		Short: "Follow updates: their phase, the nodes replaced, and what holds them up",
		Long: `Follow what is under way in a group, a cluster or the fleet, or about to start, to its end,
whoever started it. EKS reports no phase, so it is inferred from the Auto Scaling group.
Times are UTC. The exit status is 1 if an update fails or the timeout passes.`,
		Args:              between(0, 1),
		ValidArgsFunction: a.completeArguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := optionalTarget(args)
			if err != nil {
				return err
			}
			if target.IsScope() {
				return a.watchScope(cmd.Context(), target, time.Duration(timeout))
			}
			return a.watch(cmd.Context(), target, time.Duration(timeout))
		},
	}
	cmd.Flags().Var(&timeout, "timeout", "give up after this long (default: never)")
	return cmd
}

func (a *app) watch(ctx context.Context, ref group.Ref, timeout time.Duration) error {
	acct, err := a.open(ctx, needRoot)
	if err != nil {
		return err
	}
	w := a.newWatcher(acct)
	if w.feed, err = newFeed(ctx, acct, ref); err != nil {
		return err
	}
	inTime, err := follow(ctx, acct, ref, timeout, func(g reading) (bool, error) {
		if err := w.see(ctx, g); err != nil {
			return false, err
		}
		return w.over(ctx, g)
	})
	if err != nil {
		return err
	}
	return w.finish(inTime, timeout)
}

func (a *app) newWatcher(acct *account.Account) *watcher {
	return &watcher{app: a, acct: acct, described: map[string]bool{}, end: watchEnd{OK: true, Phases: []phaseTime{}}}
}

func (w *watcher) finish(inTime bool, timeout time.Duration) error {
	if !inTime {
		w.end.OK, w.end.Reason = false, fmt.Sprintf("Gave up after %s. The work goes on.", phrase.Span(timeout))
	}
	w.printEnd()
	if !w.end.OK {
		return errFailed
	}
	return nil
}

// see takes in one reading.
func (w *watcher) see(ctx context.Context, g reading) error {
	live, _ := g.Subject()
	notices, err := w.feed.next(ctx)
	if err != nil {
		return err
	}
	for _, n := range notices {
		w.end.OK = w.end.OK && n.Type != notice.UpdateFailed && n.Type != notice.StepFailed && n.Type != notice.DrainBlocked
		if w.json {
			w.out.JSONLine(watchEvent{Time: n.Time, Group: g.Ref, Notice: &n})
		} else {
			w.line(n.Time, g.Ref, noticeTone(n).Text(noticeText(n)))
		}
	}
	progress := phase.Of(g.Snapshot, live, w.last.Phase)
	w.advance(g, live, progress)
	if !g.Settings.Enroll || w.acct.Store == nil {
		if err := w.followEKS(ctx, g.Ref.Cluster, live.Nodegroup); err != nil {
			return err
		}
	}
	return w.explain(ctx, g)
}

// over reports whether there is no more to come after a reading.
func (w *watcher) over(ctx context.Context, g reading) (bool, error) {
	if w.last.Phase != "" || len(g.State.Notified.Pending) > 0 {
		return false, nil
	}
	live, _ := g.Subject()
	decision, err := account.Decide(ctx, g.view, g.Snapshot, nil)
	if err != nil {
		return false, err
	}
	if w.acct.Stack != nil && aboutToStart(decision) {
		return false, nil
	}
	if live.MissingASG() {
		w.end.OK, w.end.Reason = false, review.Unhealthy(live).String()
	} else if w.end.Reason == "" {
		reason := status.Of(g.Snapshot, decision.Action).Reason
		w.end.Reason = fmt.Sprintf("Nothing is under way in %v, which is %v. %s", g.Ref, live.ASG.Sizes, reason)
	}
	return true, nil
}

// followEKS learns from EKS itself how an update ends, where no notice will tell.
func (w *watcher) followEKS(ctx context.Context, cluster string, nodegroup group.Nodegroup) error {
	ids := []string{w.update}
	if w.update == "" {
		if nodegroup.Status != group.Updating {
			return nil
		}
		var err error
		if ids, err = w.acct.EKS.UpdateIDs(ctx, cluster, nodegroup.Name); err != nil {
			return err
		}
		ids = slices.DeleteFunc(ids, func(id string) bool { return w.described[id] })
	}
	for _, id := range ids {
		update, err := w.acct.EKS.Update(ctx, cluster, nodegroup.Name, id)
		if err != nil {
			return err
		}
		w.described[id] = true
		switch {
		case update.Version && update.Running:
			w.update = id
			return nil
		case id == w.update && update.Failure != "":
			w.end.OK, w.end.Reason = false, "The update failed: "+phrase.Clause(update.Failure)+"."
		case id == w.update:
			w.end.Reason = "The update finished."
		}
	}
	return nil
}

// advance adds the time since the last reading to the phase that it showed, and tells what has changed.
func (w *watcher) advance(g reading, live group.Live, progress phase.Progress) {
	if w.last.Phase != "" {
		i := slices.IndexFunc(w.end.Phases, func(t phaseTime) bool { return t.Phase == w.last.Phase })
		if i < 0 {
			i, w.end.Phases = len(w.end.Phases), append(w.end.Phases, phaseTime{Phase: w.last.Phase})
		}
		w.end.Phases[i].Seconds += int(g.Now.Sub(w.lastAt).Seconds())
	}
	entered, moved := progress.Phase != w.last.Phase, progress != w.last
	if entered {
		w.phaseBegan, w.askedAt = g.Now, time.Time{}
	}
	if moved {
		w.movedAt = g.Now
	}
	w.last, w.lastAt = progress, g.Now

	c := status.WorkOf(g.Snapshot, progress)
	switch {
	case c == nil:
	case !w.json:
		w.printProgress(g, c, live.ASG.Sizes, entered, moved)
	case moved:
		w.out.JSONLine(watchEvent{Time: g.Now, Group: g.Ref, Change: c, Live: &live.ASG.Sizes})
	}
}

// printProgress gives a pipe a line for each change, and a terminal one for each phase, over a bar.
func (w *watcher) printProgress(g reading, c *status.Work, sizes group.Sizes, entered, moved bool) {
	if title := title(c); title != "" && title != w.title {
		w.title = title
		w.out.Table(terminal.Row{stamp(g.Now), terminal.Strong.Textf("%v: %s, since %s", g.Ref, title, c.Since.UTC().Format(time.TimeOnly))})
	}
	bar := w.out.Terminal && !w.among
	linePerMove := moved && !bar
	if entered || linePerMove {
		detail := fmt.Sprintf("sizes %v", sizes)
		if c.Total > 0 {
			detail = replaced(c.Progress) + ", " + detail
		}
		w.line(g.Now, g.Ref, terminal.Busy.Textf("%-13s", c.Phase), terminal.Normal.Text(detail))
	}
	if bar {
		cells := []terminal.Cell{terminal.Strong.Textf("%s for %s", c.Phase, age(g.Now, w.phaseBegan))}
		if c.Total > 0 {
			cells = slices.Insert(cells, 0, terminal.Busy.Text(terminal.Bar(c.Replaced, c.Total)), terminal.Normal.Text(replaced(c.Progress)))
		}
		w.out.Pin(cells...)
	}
}

func (w *watcher) line(at time.Time, ref group.Ref, cells ...terminal.Cell) {
	row := terminal.Row{stamp(at)}
	if w.among {
		row = append(row, terminal.Strong.Text(ref.String()))
	}
	w.out.Table(append(row, cells...))
}

func (w *watcher) printEnd() {
	if w.json {
		w.out.JSONLine(watchEvent{Time: w.acct.Now(), End: &w.end})
		return
	}
	if len(w.end.Phases) > 0 {
		rows := []terminal.Row{terminal.Header("PHASE", "WATCHED FOR")}
		for _, t := range w.end.Phases {
			took := phrase.Span(time.Duration(t.Seconds) * time.Second)
			rows = append(rows, terminal.Row{terminal.Normal.Text(string(t.Phase)), terminal.Normal.Text(took)})
		}
		w.out.Blank()
		w.out.Table(rows...)
		w.out.Blank()
	}
	tone := terminal.Normal
	if !w.end.OK {
		tone = terminal.Bad
	}
	w.out.Say(tone, "%s", w.end.Reason)
}
