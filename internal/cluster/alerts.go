package cluster

import (
	"time"

	"github.com/assay-btc/assay/internal/alerts/deliver"
)

// startDelivery is a detector's. Several take turns at each receiver.
func (p *process) startDelivery() (err error) {
	service := &deliver.Service{Catalog: p.backends.Catalog, Log: p.Log, Shared: true}
	if p.Receivers != "" {
		if service.Receivers, err = deliver.Load(p.Receivers); err != nil {
			return err
		}
	}
	service.Receivers = append(service.Receivers, deliver.OwnSubject(service.Catalog))
	stop := service.Start()
	p.closers.Then(func() { stop(time.Second) })
	return nil
}
