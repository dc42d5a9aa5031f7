package store

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
)

const historyKept = 90 * 24 * time.Hour

func historyPartition(ref group.Ref) string { return "history/" + ref.String() }

// AddHistory enters a notice in its group's history. A repeat overwrites the same entry.
func (s *Store) AddHistory(ctx context.Context, n notice.Notice) error {
	// Fixed width, so that the keys sort by time.
	sk := n.Time.UTC().Format("2006-01-02T15:04:05.000000000Z") + "/" + n.ID
	i := dataItem(historyPartition(n.Group), sk, n)
	i["expires"] = number(int(n.Time.Add(historyKept).Unix()))
	_, err := s.put(ctx, i, condition{})
	return err
}

// History reads up to limit of a group's latest notices, newest first.
func (s *Store) History(ctx context.Context, ref group.Ref, limit int) ([]notice.Notice, error) {
	const mostPerPage = 1000
	var notices []notice.Notice
	pages := dynamodb.NewQueryPaginator(s.api, &dynamodb.QueryInput{
		TableName: s.table, ConsistentRead: new(true), ScanIndexForward: new(false), Limit: new(int32(min(max(limit, 1), mostPerPage))),
		KeyConditionExpression: new("pk = :pk"), ExpressionAttributeValues: item{":pk": text(historyPartition(ref))},
	})
	for pages.HasMorePages() && len(notices) < limit {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("reading the history of %v: %w", ref, err)
		}
		for _, i := range page.Items {
			var n notice.Notice
			if err := item(i).decode(&n); err != nil {
				return nil, err
			}
			notices = append(notices, n)
		}
	}
	return notices[:min(len(notices), max(limit, 0))], nil
}
