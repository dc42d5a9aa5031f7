package states

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const lambdaInvoke = "arn:" + wire.Partition + ":states:::lambda:invoke"

// definition is a state machine in the JSONPath form of the Amazon States Language.
type definition struct {
	Comment        string
	QueryLanguage  string
	StartAt        string
	TimeoutSeconds int
	States         map[string]*state
}

type state struct {
	Type, Comment, Next string
	End                 bool

	InputPath, ResultPath, OutputPath path
	Parameters, ResultSelector        template

	Resource       string
	TimeoutSeconds int
	Retry          []retrier
	Catch          []catcher

	Choices []rule
	Default string

	Seconds     *int
	SecondsPath path

	Result json.RawMessage

	Error, Cause         string
	ErrorPath, CausePath path
}

// fieldsOf lists what each type of state may have besides Type and Comment.
var fieldsOf = map[string][]string{
	"Task": {
		"Next", "End", "InputPath", "OutputPath", "ResultPath", "Parameters", "ResultSelector",
		"Resource", "TimeoutSeconds", "Retry", "Catch",
	},
	"Pass":    {"Next", "End", "InputPath", "OutputPath", "ResultPath", "Parameters", "Result"},
	"Wait":    {"Next", "End", "InputPath", "OutputPath", "Seconds", "SecondsPath"},
	"Choice":  {"InputPath", "OutputPath", "Choices", "Default"},
	"Succeed": {"InputPath", "OutputPath"},
	"Fail":    {"Error", "Cause", "ErrorPath", "CausePath"},
}

var placeholder = regexp.MustCompile(`\$\{\w+\}`)

// Substitute fills in the ${Name} placeholders of a definition, as CloudFormation does.
func Substitute(source []byte, substitutions map[string]string) ([]byte, error) {
	var err error
	filled := placeholder.ReplaceAllFunc(source, func(match []byte) []byte {
		value, ok := substitutions[string(match[2:len(match)-1])]
		if !ok {
			err = fmt.Errorf("%s has no substitution", match)
		}
		return []byte(value)
	})
	return filled, err
}

func parseDefinition(source []byte) (*definition, error) {
	var raw struct {
		States map[string]map[string]json.RawMessage
	}
	if err := json.Unmarshal(source, &raw); err != nil {
		return nil, err
	}
	d := new(definition)
	if err := decodeStrictly(source, d); err != nil {
		return nil, err
	}
	if d.QueryLanguage != "" && d.QueryLanguage != "JSONPath" {
		return nil, wire.Unimplemented("%s", d.QueryLanguage)
	}
	reached := map[string]bool{}
	if err := d.walk(d.StartAt, reached); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(d.States)) {
		if !reached[name] {
			return nil, fmt.Errorf("state %s cannot be reached", name)
		}
		if err := d.States[name].validate(slices.Sorted(maps.Keys(raw.States[name]))); err != nil {
			return nil, fmt.Errorf("state %s: %w", name, err)
		}
	}
	return d, nil
}

// walk marks every state that can be reached from the named one.
func (d *definition) walk(name string, reached map[string]bool) error {
	s := d.States[name]
	if s == nil {
		return fmt.Errorf("a transition leads to %q, which is not a state", name)
	}
	if reached[name] {
		return nil
	}
	reached[name] = true
	targets := slices.DeleteFunc([]string{s.Next, s.Default}, func(target string) bool { return target == "" })
	for _, r := range s.Choices {
		targets = append(targets, r.next)
	}
	for _, c := range s.Catch {
		targets = append(targets, c.Next)
	}
	for _, target := range targets {
		if err := d.walk(target, reached); err != nil {
			return err
		}
	}
	return nil
}

func (s *state) validate(fields []string) error {
	allowed, ok := fieldsOf[s.Type]
	if !ok {
		return wire.Unimplemented("the state type %q", s.Type)
	}
	for _, field := range fields {
		if field != "Type" && field != "Comment" && !slices.Contains(allowed, field) {
			return fmt.Errorf("a %s state has no field %s", s.Type, field)
		}
	}
	switch {
	case slices.Contains(allowed, "Next") && s.End == (s.Next != ""):
		return errors.New("it needs exactly one of Next and End")
	case s.Type == "Wait" && s.SecondsPath.given() == (s.Seconds != nil):
		return errors.New("it needs exactly one of Seconds and SecondsPath")
	case s.Type == "Choice" && len(s.Choices) == 0:
		return errors.New("it needs Choices")
	case s.Type == "Task":
		return s.validateTask()
	default:
		return validateResultPath(s.ResultPath)
	}
}

func (s *state) validateTask() error {
	if s.Resource != lambdaInvoke {
		return wire.Unimplemented("the task resource %q", s.Resource)
	}
	parameters, _ := s.Parameters.tree.(map[string]any)
	if parameters["FunctionName"] == nil && parameters["FunctionName.$"] == nil {
		return errors.New("its Parameters need a FunctionName")
	}
	for name := range parameters {
		name = strings.TrimSuffix(name, ".$")
		if name != "FunctionName" && name != "Payload" {
			return wire.Unimplemented("the lambda:invoke parameter %s", name)
		}
	}
	errs := []error{validateResultPath(s.ResultPath)}
	for i, r := range s.Retry {
		errs = append(errs, r.validate(), r.ErrorEquals.validate(i == len(s.Retry)-1))
	}
	for i, c := range s.Catch {
		errs = append(errs, validateResultPath(c.ResultPath), c.ErrorEquals.validate(i == len(s.Catch)-1))
	}
	return errors.Join(errs...)
}

func validateResultPath(p path) error {
	if p.context || strings.Contains(p.text, "[") {
		return wire.Unimplemented("the ResultPath %q", p.text)
	}
	return nil
}
