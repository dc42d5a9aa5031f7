// Package sns simulates publishing to SNS topics.
package sns

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const maxMessageBytes = 256 << 10

var (
	// A subject has fewer than 100 characters, and no line breaks or control characters.
	validSubject = regexp.MustCompile(`^\P{Cc}{1,99}$`)
	knownField   = regexp.MustCompile(`^(Action|Version|TopicArn|Subject|Message|` +
		`MessageAttributes\.entry\.\d+\.(Name|Value\.DataType|Value\.StringValue))$`)
)

// Message is a published message.
type Message struct {
	Time       time.Time
	Topic      string
	Subject    string
	Body       string
	Attributes map[string]string
}

// Service holds the topics and what was published to them.
type Service struct {
	engine   *engine.Engine
	topics   map[string]bool
	messages []Message
}

// New returns a service with no topics.
func New(e *engine.Engine) *Service { return &Service{engine: e, topics: map[string]bool{}} }

// CreateTopic makes the topic with that ARN.
func (s *Service) CreateTopic(arn string) { s.topics[arn] = true }

// Messages returns everything published, oldest first.
func (s *Service) Messages() []Message { return slices.Clone(s.messages) }

// Name implements wire.Service.
func (*Service) Name() string { return "sns" }

// Decode implements wire.Service.
func (s *Service) Decode(_ *http.Request, body []byte) (*wire.Call, error) {
	form, err := url.ParseQuery(string(body))
	if err != nil {
		return nil, err
	}
	if operation := form.Get("Action"); operation != "Publish" {
		return nil, wire.Unimplemented("sns:%s", operation)
	}
	for field := range form {
		if !knownField.MatchString(field) {
			return nil, wire.Unimplemented("%s in sns:Publish", field)
		}
	}
	m := Message{s.engine.Now(), form.Get("TopicArn"), form.Get("Subject"), form.Get("Message"), attributes(form)}
	return &wire.Call{
		Action:    "sns:Publish",
		Resources: []string{m.Topic},
		Input:     m,
		Protocol:  wire.Query{Namespace: "http://sns.amazonaws.com/doc/2010-03-31/", Operation: "Publish"},
		Do:        func(wire.Caller) (any, error) { return s.publish(m, form.Has("Subject")) },
	}, nil
}

func attributes(form url.Values) map[string]string {
	found := map[string]string{}
	for i := 1; ; i++ {
		entry := "MessageAttributes.entry." + strconv.Itoa(i)
		if !form.Has(entry + ".Name") {
			return found
		}
		found[form.Get(entry+".Name")] = form.Get(entry + ".Value.StringValue")
	}
}

func (s *Service) publish(m Message, hasSubject bool) (any, error) {
	switch {
	case !strings.HasPrefix(m.Topic, "arn:"):
		return nil, wire.Errorf("InvalidParameter", "Invalid parameter: TopicArn")
	case !s.topics[m.Topic]:
		return nil, wire.Errorf("NotFound", "Topic does not exist").WithStatus(http.StatusNotFound)
	case hasSubject && !validSubject.MatchString(m.Subject):
		return nil, wire.Errorf("InvalidParameter", "Invalid parameter: Subject")
	case m.Body == "":
		return nil, wire.Errorf("InvalidParameter", "Invalid parameter: Empty message")
	case len(m.Body) > maxMessageBytes:
		return nil, wire.Errorf("InvalidParameter", "Invalid parameter: Message too long")
	case slices.Contains(slices.Collect(maps.Values(m.Attributes)), ""):
		return nil, wire.Errorf("ParameterValueInvalid", "A message attribute must contain a non-empty value.")
	}
	s.messages = append(s.messages, m)
	return struct {
		ID string `xml:"MessageId"`
	}{s.engine.UUID()}, nil
}
