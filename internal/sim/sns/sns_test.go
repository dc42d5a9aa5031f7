package sns_test

import (
	"strings"
	"testing"

	awssns "github.com/aws/aws-sdk-go-v2/service/sns"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/sns"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

func TestPublish(t *testing.T) {
	n := wire.New(simtest.Engine(t))
	s := sns.New(n.Engine())
	n.Register(s)
	topic, longest := wire.ARN("sns", "topic"), strings.Repeat("é", 99)
	s.CreateTopic(topic)

	for _, c := range []struct{ topic, subject, body, want string }{
		{topic, longest, "a & b", ""},
		{topic, longest + "x", "body", "InvalidParameter"},
		{topic, "two\nlines", "body", "InvalidParameter"},
		{topic, "subject", "", "InvalidParameter"},
		{topic + "2", "subject", "body", "NotFound"},
	} {
		in := &awssns.PublishInput{TopicArn: &c.topic, Subject: &c.subject, Message: &c.body}
		_, err := awssns.NewFromConfig(n.Config()).Publish(t.Context(), in)
		simtest.Equal(t, c.subject, simtest.Code(err), c.want)
	}
	simtest.Equal(t, "messages", s.Messages(), []sns.Message{
		{Time: simtest.Start, Topic: topic, Subject: longest, Body: "a & b", Attributes: map[string]string{}},
	})
}
