package rig

import (
	"fmt"
	"strings"
)

// Usage is a number of tokens that a seat's model has read and written.
type Usage struct {
	Seat   string `json:"seat"`
	Input  int64  `json:"input"`  // all input, cached included
	Cached int64  `json:"cached"` // the part of Input that was read from the vendor's cache
	Output int64  `json:"output"`
	// Cost is the harness's own estimate, in dollars, where it makes one.
	Cost float64 `json:"cost"`
}

// Total is all the tokens, each counted once.
func (u Usage) Total() int64 { return u.Input + u.Output }

// Spending is the usage in the terms of a budget.
func (u Usage) Spending() Spending { return Spending{u.Total(), u.Cost} }

// Spending is tokens and dollars. As a budget, a part that is zero sets no limit.
type Spending struct {
	Tokens int64   `json:"tokens"`
	Cost   float64 `json:"cost"`
}

// Spent adds usage up.
func Spent(usage []Usage) (sum Spending) {
	for _, u := range usage {
		sum = Spending{sum.Tokens + u.Total(), sum.Cost + u.Cost}
	}
	return sum
}

// SpentBy is Spent for one seat's part of usage.
func SpentBy(seat string, usage []Usage) Spending {
	var own []Usage
	for _, u := range usage {
		if u.Seat == seat {
			own = append(own, u)
		}
	}
	return Spent(own)
}

// UsedUp reports whether the budget has been spent since the total stood at since.
func (s Spending) UsedUp(since, now Spending) bool {
	return s.Tokens > 0 && now.Tokens-since.Tokens >= s.Tokens || s.Cost > 0 && now.Cost-since.Cost >= s.Cost
}

// String is the spending in a few characters, such as "1.2M tokens, $3.40". It is "" for none.
func (s Spending) String() string {
	var parts []string
	if s.Tokens > 0 {
		parts = append(parts, s.count()+" tokens")
	}
	if s.Cost > 0 {
		parts = append(parts, Dollars(s.Cost))
	}
	return strings.Join(parts, ", ")
}

// Brief is String for a column that is headed as tokens.
func (s Spending) Brief() string {
	return strings.NewReplacer(" tokens", "", ",", "").Replace(s.String())
}

func (s Spending) count() string {
	n, unit := float64(s.Tokens), ""
	for _, larger := range []string{"k", "M", "G"} {
		if n >= 999.5 {
			n, unit = n/1000, larger
		}
	}
	return fmt.Sprintf("%.3g%s", n, unit)
}

// Dollars writes a cost to the cent, or more finely if it is less than one.
func Dollars(cost float64) string {
	if cost < 0.01 {
		return fmt.Sprintf("$%.4f", cost)
	}
	return fmt.Sprintf("$%.2f", cost)
}

// Budget is how much may be spent before the user is asked.
type Budget struct {
	Task Spending `json:"task"`
	Day  Spending `json:"day"`
}
