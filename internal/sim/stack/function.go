package stack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// functionProperties returns a function's properties over its Globals. SAM
// makes resources of their own from the triggers, which may therefore refer
// to things that refer to the function.
func (l *loader) functionProperties(id string) (own, triggers map[string]any) {
	own = overlay(l.Globals.Function, l.Resources[id].Properties)
	triggers = map[string]any{}
	for _, key := range []string{"Events", "EventInvokeConfig"} {
		triggers[key] = own[key]
		delete(own, key)
	}
	return own, triggers
}

// overlay merges as SAM merges Globals: maps key by key, and lists end to end.
func overlay(global, local map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, global)
	for key, value := range local {
		merged[key] = value
		switch value := value.(type) {
		case map[string]any:
			if under, ok := global[key].(map[string]any); ok && !isCall(under) && !isCall(value) {
				merged[key] = overlay(under, value)
			}
		case []any:
			under, _ := global[key].([]any)
			merged[key] = slices.Concat(under, value)
		}
	}
	return merged
}

func (l *loader) function(id string) (attributes, error) {
	var p struct {
		FunctionName, Role  string
		Timeout, MemorySize scalar
		Environment         struct{ Variables map[string]scalar }
		Policies            policies

		Description, CodeURI, Handler, Runtime, Architectures        ignored
		LoggingConfig, Tracing, Tags, PermissionsBoundary, VpcConfig ignored
	}
	own, _ := l.functionProperties(id)
	if err := l.decode(own, &p); err != nil {
		return nil, err
	}
	seconds, errTimeout := strconv.Atoi(string(cmp.Or(p.Timeout, "3")))
	memory, errMemory := strconv.Atoi(string(cmp.Or(p.MemorySize, "128")))
	policy, errPolicy := p.Policies.merge()
	if p.Role != "" {
		policy = l.roles[p.Role].inline // SAM ignores Policies beside a Role.
	}
	f := Function{
		Resource:    l.identify(id, p.FunctionName, "lambda", "function:"),
		Environment: texts(p.Environment.Variables),
		Timeout:     time.Duration(seconds) * time.Second,
		MemoryMB:    memory,
		Role:        cmp.Or(p.Role, l.roleARN(id+"Role")),
		Policy:      policy,
		Managed:     l.roles[p.Role].managed,
	}
	f.Environment["AWS_REGION"] = l.stack.Home.Region
	f.Environment["AWS_LAMBDA_FUNCTION_NAME"] = f.Name
	l.stack.Functions = append(l.stack.Functions, f)
	return attributes{"Ref": f.Name, "Arn": f.ARN}, cmp.Or(errTimeout, errMemory, errPolicy)
}

// trigger is an entry of a function's Events.
type trigger struct {
	Type       string
	Properties struct {
		State              string
		Pattern            json.RawMessage
		ScheduleExpression string
		Input              string

		Description, OmitName, DeadLetterConfig, RetryPolicy, PermissionsBoundary ignored
	}
}

func (l *loader) attachTriggers(f *Function) error {
	var p struct {
		Events            map[string]trigger
		EventInvokeConfig struct {
			MaximumRetryAttempts int
			DestinationConfig    struct {
				OnFailure struct{ Type, Destination string }
			}

			MaximumEventAgeInSeconds ignored
		}
	}
	p.EventInvokeConfig.MaximumRetryAttempts = 2
	_, triggers := l.functionProperties(f.LogicalID)
	if err := l.decode(triggers, &p); err != nil {
		return err
	}
	onFailure := p.EventInvokeConfig.DestinationConfig.OnFailure
	isDestination := func(queue Queue) bool { return queue.ARN == onFailure.Destination }
	if onFailure.Type != "" && !slices.ContainsFunc(l.stack.Queues, isDestination) {
		return wire.Unimplemented("a failure destination other than the ARN of one of the stack's queues")
	}
	f.Retries, f.OnFailure = p.EventInvokeConfig.MaximumRetryAttempts, onFailure.Destination

	for _, name := range slices.Sorted(maps.Keys(p.Events)) {
		if err := f.attach(name, p.Events[name]); err != nil {
			return fmt.Errorf("event %s: %w", name, err)
		}
	}
	return nil
}

func (f *Function) attach(name string, t trigger) error {
	switch p := t.Properties; {
	case p.State == "DISABLED":
		return nil
	case t.Type == "EventBridgeRule" && p.Input == "":
		f.Rules = append(f.Rules, Rule{name, p.Pattern})
		return nil
	case t.Type == "ScheduleV2":
		every, err := parseRate(p.ScheduleExpression)
		f.Schedules = append(f.Schedules, Schedule{name, every, p.Input})
		return err
	default:
		return wire.Unimplemented("this %s event", t.Type)
	}
}

var rate = regexp.MustCompile(`^rate\(([1-9]\d*) (minute|hour|day)s?\)$`)

func parseRate(expression string) (time.Duration, error) {
	match := rate.FindStringSubmatch(expression)
	if match == nil {
		return 0, wire.Unimplemented("the schedule %q", expression)
	}
	units := map[string]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour}
	n, err := strconv.Atoi(match[1])
	return time.Duration(n) * units[match[2]], err
}
