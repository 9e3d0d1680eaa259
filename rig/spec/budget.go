package spec

import (
	"strconv"
	"strings"

	"rig/rig"
)

// maxAmount is beyond any budget, and within what a count holds.
const maxAmount = 1e15

func (p *parser) budget(f field) rig.Budget {
	if !p.isMapping(f, "budget: {task: 2M, day: $20}") {
		return rig.Budget{}
	}
	fields := p.fields(f.value, keysOf[budgetFile](), noHint)
	return rig.Budget{Task: p.spending(fields["task"]), Day: p.spending(fields["day"])}
}

// spending reads a number of tokens, a sum of dollars, or a list of one of each.
func (p *parser) spending(f field) (limit rig.Spending) {
	for _, e := range p.elements(f) {
		text := p.text(e, anything)
		switch amount := amount(text); {
		case text == "":
		case amount == rig.Spending{}:
			p.fail(e.line, "%s: %.60q is not an amount; write tokens like 500k or 2M, or dollars like $5, without commas", f.key, text)
		case amount.Tokens > 0 && limit.Tokens > 0, amount.Cost > 0 && limit.Cost > 0:
			p.fail(e.line, "%s: give tokens once and dollars once, as in [2M, $5], without commas in a number", f.key)
		default:
			limit = rig.Spending{Tokens: limit.Tokens + amount.Tokens, Cost: limit.Cost + amount.Cost}
		}
	}
	return limit
}

// amount is zero for text that is none.
func amount(text string) rig.Spending {
	text = strings.NewReplacer("_", "", " ", "", "tokens", "", "usd", "$").Replace(strings.ToLower(text))
	number := strings.Trim(text, "$km")
	n, err := strconv.ParseFloat(number, 64)
	if err != nil || strings.Trim(number, "0123456789.") != "" {
		return rig.Spending{}
	}
	switch text {
	case "$" + number, number + "$":
		return rig.Spending{Cost: n}
	case number + "k":
		n *= 1e3
	case number + "m":
		n *= 1e6
	case strings.ReplaceAll(number, ".", ""): // a fraction with no unit may well mean dollars
	default:
		return rig.Spending{}
	}
	return rig.Spending{Tokens: int64(min(n, maxAmount) + 0.5)}
}
