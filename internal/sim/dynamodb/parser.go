package dynamodb

import (
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// reservedText holds the words that DynamoDB's guide bars as bare attribute names.
//
//go:embed reserved.txt
var reservedText string

var (
	reserved  = strings.Fields(reservedText) // sorted
	tokenRE   = regexp.MustCompile(`[#:]?\w+|<>|<=|>=|\S`)
	bareName  = regexp.MustCompile(`^[A-Za-z]\w*$`)
	operators = []string{"=", "<>", "<", "<=", ">", ">="}
)

// placeholders is the part of a request that its expressions share.
type placeholders struct {
	ExpressionAttributeNames  map[string]string
	ExpressionAttributeValues Item
}

// node is a parsed expression. A leaf has no op, and a name or a value.
type node struct {
	op    string
	args  []node
	name  string
	value *Value
}

// parser reads the expressions of one request. After its first error it sees
// no more tokens, so the grammar need not check at each step.
type parser struct {
	placeholders

	used   map[string]bool
	field  string
	tokens []string
	err    error
}

func newParser(p placeholders) *parser {
	return &parser{placeholders: p, used: map[string]bool{}, err: p.ExpressionAttributeValues.validate()}
}

// parse reads one expression by a rule of the grammar. An absent expression gives nil.
func (p *parser) parse(field string, text *string, rule func() node) *node {
	if text == nil || p.err != nil {
		return nil
	}
	p.field, p.tokens = field, tokenRE.FindAllString(*text, -1)
	n := rule()
	if len(p.tokens) > 0 {
		p.syntaxError()
	}
	return &n
}

// finish returns the first error, or reports a placeholder that no expression used.
func (p *parser) finish() error {
	names, values := p.ExpressionAttributeNames, p.ExpressionAttributeValues
	if p.err != nil {
		return p.err
	}
	if names != nil && len(names) == 0 || values != nil && len(values) == 0 {
		return invalid("ExpressionAttributeNames and ExpressionAttributeValues must not be empty")
	}
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(names)), slices.Sorted(maps.Keys(values))) {
		if !p.used[key] {
			return invalid("Value provided in ExpressionAttributeNames or ExpressionAttributeValues unused in expressions: keys: {%s}", key)
		}
	}
	return nil
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.tokens = nil
}

func (p *parser) refuse(reason string) { p.fail(invalid("Invalid %s: %s", p.field, reason)) }

func (p *parser) syntaxError() { p.refuse(`Syntax error; token: "` + p.peek(0) + `"`) }

func (p *parser) peek(ahead int) string {
	if ahead >= len(p.tokens) {
		return "<EOF>"
	}
	return p.tokens[ahead]
}

func (p *parser) take() string {
	token := p.peek(0)
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return token
}

func (p *parser) accept(token string) bool {
	found := strings.EqualFold(p.peek(0), token)
	if found {
		p.take()
	}
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.syntaxError()
	}
}

func (p *parser) condition() node {
	return p.chain("OR", func() node { return p.chain("AND", p.term) })
}

// chain reads one or more parts with op between them.
func (p *parser) chain(op string, part func() node) node {
	n := part()
	for p.accept(op) {
		n = node{op: op, args: []node{n, part()}}
	}
	return n
}

func (p *parser) term() node {
	switch {
	case p.accept("NOT"):
		return node{op: "NOT", args: []node{p.term()}}
	case p.accept("("):
		inner := p.condition()
		p.expect(")")
		if inner.op == "()" {
			p.refuse("The expression has redundant parentheses;")
		}
		return node{op: "()", args: []node{inner}}
	case p.peek(1) == "(":
		return p.function("attribute_exists", "attribute_not_exists", "begins_with")
	}
	left := p.operand()
	switch {
	case p.accept("BETWEEN"):
		low := p.operand()
		p.expect("AND")
		high := p.operand()
		if low.value != nil && high.value != nil && !compare("<=", low.value, high.value) {
			p.refuse("The BETWEEN operator requires upper bound to be greater than or equal to lower bound")
		}
		return node{op: "BETWEEN", args: []node{left, low, high}}
	case p.accept("IN"):
		return node{op: "IN", args: append([]node{left}, p.arguments()...)}
	case !slices.Contains(operators, p.peek(0)):
		p.syntaxError()
	}
	return node{op: p.take(), args: []node{left, p.operand()}}
}

func (p *parser) function(known ...string) node {
	name := p.take()
	if !slices.Contains(known, name) {
		p.fail(wire.Unimplemented("the function %s in a %s", name, p.field))
	}
	args, want := p.arguments(), 2
	if strings.HasPrefix(name, "attribute_") {
		want = 1
	}
	if len(args) != want || args[0].name == "" {
		p.refuse("Incorrect operands for function: " + name)
	}
	return node{op: name, args: args}
}

func (p *parser) arguments() []node {
	p.expect("(")
	args := []node{p.operand()}
	for p.accept(",") {
		args = append(args, p.operand())
	}
	p.expect(")")
	return args
}

func (p *parser) operand() node {
	if p.peek(1) == "(" {
		return p.function("if_not_exists")
	}
	if p.peek(0)[0] != ':' {
		return p.attribute()
	}
	token := p.take()
	value, ok := p.ExpressionAttributeValues[token]
	p.used[token] = true
	if !ok {
		p.refuse("An expression attribute value used in expression is not defined; attribute value: " + token)
	}
	return node{value: &value}
}

func (p *parser) attribute() node {
	token := p.peek(0)
	name, defined := p.ExpressionAttributeNames[token]
	_, isReserved := slices.BinarySearch(reserved, strings.ToUpper(token))
	switch {
	case p.peek(1) == "." || p.peek(1) == "[":
		p.fail(wire.Unimplemented("nested attributes in a %s", p.field))
	case token[0] == '#' && defined:
		p.used[token] = true
	case token[0] == '#':
		p.refuse("An expression attribute name used in the document path is not defined; attribute name: " + token)
	case !bareName.MatchString(token):
		p.syntaxError()
	case isReserved:
		p.refuse("Attribute name is a reserved keyword; reserved keyword: " + token)
	default:
		name = token
	}
	p.take()
	return node{name: name}
}

// update reads an update expression into a node whose arguments are its actions.
func (p *parser) update() node {
	var all node
	clauses := map[string]bool{}
	for len(all.args) == 0 || len(p.tokens) > 0 {
		clause := strings.ToUpper(p.take())
		if clauses[clause] {
			p.refuse(`The "` + clause + `" section can only be used once in an update expression;`)
		}
		clauses[clause] = true
		for more := true; more; more = p.accept(",") {
			action := p.action(clause)
			if slices.ContainsFunc(all.args, func(other node) bool { return other.name == action.name }) {
				p.refuse("Two document paths overlap with each other")
			}
			all.args = append(all.args, action)
		}
	}
	return all
}

func (p *parser) action(clause string) node {
	action := node{op: clause, name: p.attribute().name}
	switch clause {
	case "SET":
		p.expect("=")
		value := p.operand()
		if sign := p.peek(0); sign == "+" || sign == "-" {
			value = node{op: p.take(), args: []node{value, p.operand()}}
		}
		action.args = []node{value}
	case "ADD":
		action.args = []node{p.operand()}
		if action.args[0].value == nil {
			p.syntaxError()
		}
	case "REMOVE":
	case "DELETE":
		p.fail(wire.Unimplemented("DELETE in an %s", p.field))
	default:
		p.refuse(`Syntax error; token: "` + clause + `"`)
	}
	return action
}
