package doctor

import (
	"context"
	"strings"

	"github.com/nodetend/nodetend/internal/text/phrase"
	"github.com/nodetend/nodetend/internal/version"
)

func (e *checker) stack(context.Context) ([]Finding, error) {
	findings := []Finding{e.stackStatus()}
	if e.Stack != nil && e.Stack.Release != "" { // A stack that was never created has no outputs at all.
		findings = append(findings, compareReleases(e.Stack.Release, version.Running())...)
	}
	return findings, nil
}

// compareReleases finds no problem in a difference, since the stack runs without the command line.
func compareReleases(stack string, cli version.Version) []Finding {
	switch {
	case stack == cli.Name:
		return []Finding{found(OK, "The stack and this command line are both %s.", stack)}
	case stack == version.Checkout && cli.FromCheckout:
		return nil // Neither says what code it has.
	case stack == version.Checkout:
		return []Finding{found(Note, "The stack was built from a checkout, so it may differ from this command line, which is %s.", cli.Name).
			fix("deploy the archive of %s, or run go install ./cmd/nodetend in that checkout", cli.Name)}
	}
	return []Finding{found(Note, "The stack is %s, and this command line is %s.", stack, cli.Name).
		fix("upgrade the older one, or a preview may not match what the stack does")}
}

func (e *checker) stackStatus() Finding {
	s := e.Stack
	switch {
	case s == nil && e.NeedRoot() == nil:
		return found(Note, "With --root, no stack is checked.")
	case s == nil:
		f := found(Problem, "There is no stack %s in %s.", e.StackName(), e.AWS.Region).fix("sam deploy, or check --stack and --region")
		f.NoStack = true
		return f
	case s.Status == "CREATE_COMPLETE" || s.Status == "UPDATE_COMPLETE" || s.Status == "IMPORT_COMPLETE":
		return found(OK, "%s is %s in %s, and reads %s.", s.Name, s.Status, e.AWS.Region, s.Root)
	}
	status := Note
	if strings.HasSuffix(s.Status, "_FAILED") {
		status = Problem
	}
	return found(status, "%s is %s.", s.Name, s.Status).
		fix("aws cloudformation describe-stack-events --stack-name %s tells why", s.Name)
}

func (e *checker) triggers(ctx context.Context) ([]Finding, error) {
	triggers, err := e.Stacks.Triggers(ctx, e.Stack.Name)
	if err != nil {
		return nil, err
	}
	if len(triggers) == 0 {
		return []Finding{found(Problem, "The stack has no rule or schedule, so nothing wakes nodetend.").fix("sam deploy")}, nil
	}
	var findings []Finding
	for _, t := range triggers {
		switch {
		case !t.Exists:
			findings = append(findings, found(Problem, "%s has been deleted.", t.Name).
				fix("delete the stack and deploy it again; the parameters stay"))
		case !t.Enabled && t.Schedule:
			findings = append(findings, found(Problem, "The schedule %s is disabled.", t.Name).fix("enable it in the EventBridge Scheduler console"))
		case !t.Enabled:
			findings = append(findings, found(Problem, "The rule %s is disabled.", t.Name).fix("aws events enable-rule --name %s", t.Name))
		}
	}
	return orElse(findings, "All %d rules and schedules are enabled.", len(triggers)), nil
}

func (e *checker) failureQueue(ctx context.Context) ([]Finding, error) {
	queue := e.Stack.FailureQueue
	waiting, err := e.Stacks.Waiting(ctx, queue)
	switch {
	case err != nil:
		return nil, err
	case waiting == 0:
		return []Finding{found(OK, "It is empty.")}, nil
	}
	return []Finding{found(Problem, "It holds %s: events that did not arrive, or that a function failed on. The sweep makes up for them.",
		phrase.Count(waiting, "message")).
		fix("read the cause with aws sqs receive-message --queue-url %s and then empty it with aws sqs purge-queue", queue)}, nil
}

func (e *checker) shrink(ctx context.Context) ([]Finding, error) {
	fleet, err := e.view.Fleet(ctx)
	if err != nil || fleet.ShrinkDisabled == nil {
		return nil, err
	}
	return []Finding{found(Note, "The single-step shrink is off everywhere, since EKS did not put up with it in %v on %s.",
		fleet.ShrinkDisabled.Group, phrase.Clock(fleet.ShrinkDisabled.At)).fix("nodetend unblock --shrink")}, nil
}
