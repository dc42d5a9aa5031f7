package stack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// leftOut is the error for a reference to a resource whose Condition is false.
type leftOut string

func (id leftOut) Error() string { return string(id) + " is left out by its condition" }

// create deploys a resource, once, and before it whatever it refers to.
func (l *loader) create(id string) (attributes, error) {
	if resource, ok := l.created[id]; ok {
		return resource, nil
	}
	declared, ok := l.Resources[id]
	if !ok {
		if owner, isRole := strings.CutSuffix(id, "Role"); isRole && strings.HasPrefix(l.Resources[owner].Type, "AWS::Serverless::") {
			return l.role(id), nil
		}
		return nil, fmt.Errorf("no parameter or resource is named %q", id)
	}
	if wanted, err := l.wanted(declared.Condition); err != nil || !wanted {
		return nil, cmp.Or[error](err, leftOut(id))
	}
	if l.pending[id] {
		return nil, fmt.Errorf("circular dependency on %s", id)
	}
	l.pending[id] = true
	defer delete(l.pending, id)

	resource, err := l.build(id, declared.Type, declared.Properties)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", id, err)
	}
	l.created[id] = resource
	return resource, nil
}

func (l *loader) build(id, kind string, properties map[string]any) (attributes, error) {
	switch kind {
	case "AWS::Serverless::Function":
		return l.function(id)
	case "AWS::Serverless::StateMachine":
		return l.machine(id, properties)
	case "AWS::DynamoDB::Table":
		return l.table(id, properties)
	case "AWS::SNS::Topic":
		return l.topic(id, properties)
	case "AWS::SQS::Queue":
		return l.queue(id, properties)
	case "AWS::SQS::QueuePolicy":
		return l.queuePolicy(id, properties)
	case "AWS::Events::Rule":
		return l.queueRule(id, properties)
	case "AWS::Lambda::EventSourceMapping":
		return l.eventSource(id, properties)
	case "AWS::IAM::Role":
		return l.ownRole(id, properties)
	case "AWS::IAM::Policy":
		return l.attachedPolicy(id, properties)
	case "AWS::CloudWatch::Dashboard":
		return l.dashboard(id, properties)
	case "AWS::CloudWatch::Alarm":
		return l.alarm(id, properties)
	case "AWS::Logs::LogGroup":
		return l.logGroup(id, properties)
	case "AWS::SNS::Subscription", "AWS::SNS::TopicPolicy":
		// These govern deliveries beyond the simulated world, so only their references are checked.
		_, err := l.evaluate(properties)
		return attributes{"Ref": l.stack.Name + "-" + id}, err
	default:
		return nil, wire.Unimplemented("the resource type %q", kind)
	}
}

// identify names a resource whose ARN is of the form service:…:prefix+name.
func (l *loader) identify(id, name, service, prefix string) Resource {
	name = cmp.Or(name, l.stack.Name+"-"+id)
	return Resource{LogicalID: id, Name: name, ARN: l.stack.Home.ARN(service, prefix+name)}
}

// role is the one that SAM generates for a function or a state machine.
func (l *loader) role(id string) attributes {
	return attributes{"Ref": l.stack.roleName(id), "Arn": l.roleARN(id)}
}

func (s *Stack) roleName(id string) string { return s.Name + "-" + id }

func (l *loader) roleARN(id string) string {
	return l.stack.Home.Principal("role/" + l.stack.roleName(id))
}

// ownRole is a role that the template spells out.
func (l *loader) ownRole(id string, properties any) (attributes, error) {
	var p struct {
		Policies []struct {
			PolicyName     ignored
			PolicyDocument policyDocument
		}
		ManagedPolicyArns []string

		AssumeRolePolicyDocument, PermissionsBoundary, Tags ignored
	}
	if err := l.decode(properties, &p); err != nil {
		return nil, err
	}
	var documents policies
	for _, policy := range p.Policies {
		documents = append(documents, policy.PolicyDocument)
	}
	role := l.role(id)
	inline, err := documents.merge()
	l.roles[role["Arn"]] = ownPolicies{inline, p.ManagedPolicyArns}
	return role, err
}

type ownPolicies struct {
	inline  iam.Policy
	managed []string
}

// attachedPolicy adds to the role of a state machine in the stack that this one is deployed beside.
func (l *loader) attachedPolicy(id string, properties any) (attributes, error) {
	var p struct {
		PolicyName     ignored
		Roles          []string
		PolicyDocument policyDocument
	}
	if err := l.decode(properties, &p); err != nil {
		return nil, err
	}
	policy, err := policies{p.PolicyDocument}.merge()
	for _, role := range p.Roles {
		i := slices.IndexFunc(l.beside.Machines, func(m Machine) bool { return l.beside.roleName(m.LogicalID+"Role") == role })
		if i < 0 {
			return nil, wire.Unimplemented("a policy for %s, which is not the role of another stack's state machine", role)
		}
		l.beside.Machines[i].Policy = append(l.beside.Machines[i].Policy, policy...)
	}
	return attributes{"Ref": l.stack.Name + "-" + id}, err
}

// policies is a Policies property made of inline documents.
type policies []policyDocument

type policyDocument struct {
	Version   ignored
	Statement iam.Policy
}

func (documents policies) merge() (iam.Policy, error) {
	var policy iam.Policy
	for _, d := range documents {
		policy = append(policy, d.Statement...)
	}
	return policy, policy.Validate()
}

func (l *loader) machine(id string, properties any) (attributes, error) {
	var p struct {
		Name, Type, DefinitionURI string
		DefinitionSubstitutions   map[string]scalar
		Policies                  policies

		Logging, Tracing, Tags, PermissionsBoundary ignored
	}
	if err := l.decode(properties, &p); err != nil {
		return nil, err
	}
	if p.Type != "" && p.Type != "STANDARD" {
		return nil, wire.Unimplemented("%s state machines", p.Type)
	}
	r := l.identify(id, p.Name, "states", "stateMachine:")
	policy, err := p.Policies.merge()
	l.stack.Machines = append(l.stack.Machines, Machine{r, p.DefinitionURI, texts(p.DefinitionSubstitutions), policy})
	return attributes{"Ref": r.ARN, "Arn": r.ARN, "Name": r.Name}, err
}

func (l *loader) topic(id string, properties any) (attributes, error) {
	var p struct {
		TopicName string

		DisplayName, KmsMasterKeyID, Subscription, Tags ignored
	}
	err := l.decode(properties, &p)
	r := l.identify(id, p.TopicName, "sns", "")
	l.stack.Topics = append(l.stack.Topics, r)
	return attributes{"Ref": r.ARN, "TopicArn": r.ARN, "TopicName": r.Name}, err
}

func (l *loader) dashboard(id string, properties any) (attributes, error) {
	var p struct{ DashboardBody string }
	if err := l.decode(properties, &p); err != nil {
		return nil, err
	}
	if !json.Valid([]byte(p.DashboardBody)) {
		return nil, errors.New("the dashboard's body is not JSON")
	}
	l.stack.Dashboards = append(l.stack.Dashboards, p.DashboardBody)
	return attributes{"Ref": l.stack.Name + "-" + id}, nil
}

func (l *loader) alarm(id string, properties any) (attributes, error) {
	var p struct {
		AlarmName, Namespace, MetricName string
		Dimensions                       []struct{ Name, Value string }
		Period                           int
		AlarmActions                     []string

		AlarmDescription, Statistic, EvaluationPeriods, DatapointsToAlarm ignored
		Threshold, ComparisonOperator, TreatMissingData, OKActions, Tags  ignored
	}
	err := l.decode(properties, &p)
	a := Alarm{
		Resource:  l.identify(id, p.AlarmName, "cloudwatch", "alarm:"),
		Namespace: p.Namespace, Metric: p.MetricName, Dimensions: map[string]string{}, Period: seconds(p.Period), Actions: p.AlarmActions,
	}
	for _, d := range p.Dimensions {
		a.Dimensions[d.Name] = d.Value
	}
	l.stack.Alarms = append(l.stack.Alarms, a)
	return attributes{"Ref": a.Name, "Arn": a.ARN}, err
}

func (l *loader) logGroup(id string, properties any) (attributes, error) {
	var p struct {
		LogGroupName string

		RetentionInDays, Tags ignored
	}
	err := l.decode(properties, &p)
	r := l.identify(id, p.LogGroupName, "logs", "log-group:")
	return attributes{"Ref": r.Name, "Arn": r.ARN + ":*"}, err
}
