package labels

import "slices"

// Category is a label's place in the one taxonomy, or "" for none.
type Category string

// The illicit categories.
const (
	Sanctions  Category = "sanctions"
	Terrorism  Category = "terrorism"
	Ransomware Category = "ransomware"
	Theft      Category = "theft"
	Scam       Category = "scam"
	Extortion  Category = "extortion"
	DarkMarket Category = "dark_market"
)

// The other categories.
const (
	Mixer        Category = "mixer"
	CoinJoin     Category = "coinjoin"
	Exchange     Category = "exchange"
	Market       Category = "market"
	Gambling     Category = "gambling"
	Pool         Category = "pool"
	Custodian    Category = "custodian"
	OtherService Category = "service"
	Extremism    Category = "extremism"
	Charity      Category = "charity"
	Organization Category = "organization"
	Individual   Category = "individual"
)

// The classes of a data set. They name no crime and no owner, so models learn
// from them and nothing else acts on them.
const (
	TrainingIllicit Category = "training_illicit"
	TrainingLicit   Category = "training_licit"
)

var (
	illicit  = []Category{Sanctions, Terrorism, Ransomware, Theft, Scam, Extortion, DarkMarket}
	services = []Category{DarkMarket, Mixer, Exchange, Market, Gambling, Pool, Custodian, OtherService}

	// Categories is the taxonomy, the illicit ones first.
	Categories = slices.Concat(illicit, []Category{
		Mixer, CoinJoin, Exchange, Market, Gambling, Pool, Custodian, OtherService, Extremism, Charity, Organization, Individual,
		TrainingIllicit, TrainingLicit,
	})
)

// Illicit says whether the category raises risk. Mixing alone does not.
func (c Category) Illicit() bool { return slices.Contains(illicit, c) }

// Service says whether the owner holds its customers' funds, so that what it
// pays out is not what it was paid, and a trace ends there.
func (c Category) Service() bool { return slices.Contains(services, c) }

// TrainsIllicit says whether a model should learn the category as illicit.
func (c Category) TrainsIllicit() bool { return c.Illicit() || c == TrainingIllicit }

// Training says whether the category is only a class for models.
func (c Category) Training() bool { return c == TrainingIllicit || c == TrainingLicit }
