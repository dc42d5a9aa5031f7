// Package stack reads a SAM template as CloudFormation would deploy it. A
// resource, property or function that it does not know is an error, so the
// simulated stack cannot quietly differ from the real one.
package stack

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Stack is a deployed template. Its lists are ordered by logical id.
type Stack struct {
	Name       string
	Home       wire.Home
	Parameters map[string]string
	Functions  []Function
	Machines   []Machine
	Tables     []Table
	Topics     []Resource
	Queues     []Queue
	Alarms     []Alarm
	Dashboards []string // their bodies
	Outputs    map[string]string
	Exports    map[string]string
}

// ID is the stack's ARN.
func (s *Stack) ID() string {
	sum := sha256.Sum256([]byte(s.Name))
	return s.Home.ARN("cloudformation", fmt.Sprintf("stack/%s/%x-0000-4000-8000-000000000000", s.Name, sum[:4]))
}

// Resource identifies a resource. Unless the template names it, its name is
// the stack's name and its logical id, joined by a hyphen.
type Resource struct {
	LogicalID string
	Name      string
	ARN       string
}

// Function is a Lambda function with its triggers.
type Function struct {
	Resource
	Environment map[string]string
	Timeout     time.Duration
	MemoryMB    int
	Role        string // its ARN
	Policy      iam.Policy
	Rules       []Rule
	Schedules   []Schedule
	// Managed are the ARNs of the managed policies of a role that the template spells out. They are not evaluated.
	Managed []string
	// Retries is how often a failed asynchronous invocation is tried again.
	Retries int
	// OnFailure is the ARN of the queue that gets what failed every time, if there is one.
	OnFailure string
}

// Getenv returns a variable of the function's environment.
func (f Function) Getenv(name string) string { return f.Environment[name] }

// Rule is an enabled EventBridge rule on the default bus.
type Rule struct {
	Name    string
	Pattern json.RawMessage
}

// Schedule is an enabled rate schedule.
type Schedule struct {
	Name  string
	Every time.Duration
	Input string
}

// Machine is a Standard state machine.
type Machine struct {
	Resource
	DefinitionURI string
	Substitutions map[string]string
	Policy        iam.Policy
}

// Table is a DynamoDB table whose keys are strings.
type Table struct {
	Resource
	PartitionKey string
	SortKey      string
	// TimeToLive is the attribute that says when an item expires, if any does.
	TimeToLive string
	Indexes    []Index
	Policy     iam.ResourcePolicy
}

// Index is a global secondary index that has no sort key, and holds only keys.
type Index struct{ Name, PartitionKey string }

// Alarm is a CloudWatch alarm on one metric.
type Alarm struct {
	Resource
	Namespace  string
	Metric     string
	Dimensions map[string]string
	Period     time.Duration
	Actions    []string
}

// Load deploys template under the given stack name and parameter values.
func Load(template []byte, name string, parameters map[string]string) (*Stack, error) {
	return LoadAt(wire.DefaultHome(), template, name, parameters)
}

// LoadAt is Load in a given account and Region.
func LoadAt(home wire.Home, template []byte, name string, parameters map[string]string) (*Stack, error) {
	return LoadBeside(&Stack{Home: home}, template, name, parameters)
}

// LoadBeside is Load in another stack's account and Region, with its exports.
// That stack's roles gain any policy that the template gives them.
func LoadBeside(other *Stack, template []byte, name string, parameters map[string]string) (*Stack, error) {
	doc, err := parse(template)
	if err != nil {
		return nil, fmt.Errorf("template: %w", err)
	}
	values, err := bind(doc.Parameters, parameters)
	if err != nil {
		return nil, err
	}
	l := &loader{
		document: doc,
		stack:    &Stack{Name: name, Home: other.Home, Parameters: values, Outputs: map[string]string{}, Exports: map[string]string{}},
		beside:   other,
		created:  map[string]attributes{},
		pending:  map[string]bool{},
		roles:    map[string]ownPolicies{},
	}
	if err := l.load(); err != nil {
		return nil, fmt.Errorf("template: %w", err)
	}
	return l.stack, nil
}

// loader creates each resource when something first refers to it.
type loader struct {
	*document
	stack   *Stack
	beside  *Stack
	created map[string]attributes
	roles   map[string]ownPolicies // by ARN
	// pending holds the resources and conditions being worked out, to catch cycles.
	pending map[string]bool
}

// attributes holds what Fn::GetAtt gives for a resource, and under "Ref" what Ref gives.
type attributes map[string]string

func (l *loader) load() error {
	if err := l.checkRules(); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(l.Resources)) {
		if _, err := l.create(id); err != nil && !errors.Is(err, leftOut(id)) {
			return err
		}
	}
	s := l.stack
	sortByID(s.Functions)
	sortByID(s.Machines)
	sortByID(s.Tables)
	sortByID(s.Topics)
	sortByID(s.Queues)
	sortByID(s.Alarms)
	for _, q := range s.Queues {
		if err := q.checkSenders(); err != nil {
			return err
		}
	}
	for i := range s.Functions {
		if err := l.attachTriggers(&s.Functions[i]); err != nil {
			return fmt.Errorf("%s: %w", s.Functions[i].LogicalID, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.Outputs)) {
		if err := l.output(name); err != nil {
			return fmt.Errorf("output %s: %w", name, err)
		}
	}
	return nil
}

func (l *loader) output(name string) error {
	output := l.Outputs[name]
	wanted, err := l.wanted(output.Condition)
	if wanted {
		l.stack.Outputs[name], err = l.text(output.Value)
	}
	if wanted && err == nil && output.Export.Name != nil {
		var export string
		export, err = l.text(output.Export.Name)
		l.stack.Exports[export] = l.stack.Outputs[name]
	}
	return err
}

func (r Resource) id() string { return r.LogicalID }

func sortByID[R interface{ id() string }](resources []R) {
	slices.SortFunc(resources, func(a, b R) int { return strings.Compare(a.id(), b.id()) })
}
