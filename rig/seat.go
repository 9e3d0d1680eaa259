package rig

// SeatState is what a seat's harness is doing.
type SeatState string

// The states of a seat.
const (
	SeatStarting     SeatState = "starting"
	SeatIdle         SeatState = "idle"
	SeatWorking      SeatState = "working"
	SeatNeedsInput   SeatState = "needs_input"
	SeatLimited      SeatState = "limited"
	SeatAuthRequired SeatState = "auth_required"
	SeatExited       SeatState = "exited"
)

// Delivery is how far a message has come.
type Delivery string

// The states of a message.
const (
	MailQueued    Delivery = "queued"
	MailSending   Delivery = "sending" // handed to the harness, which has not confirmed it
	MailDelivered Delivery = "delivered"
	MailTyped     Delivery = "typed" // pasted into a program that gives no receipt
	MailWithdrawn Delivery = "withdrawn"
)

// Taken reports whether the seat has the message.
func (d Delivery) Taken() bool { return d == MailDelivered || d == MailTyped }

// The senders that are not seats. No seat name can hold their brackets.
const (
	FromUser = "(user)"
	FromRig  = "(rig)"
)

// Message is one piece of a seat's mail.
type Message struct {
	ID        int64  `json:"id"`
	Seat      string `json:"seat"`
	From      string `json:"from"`
	Kind      Kind   `json:"kind"`
	Task      TaskID `json:"task"`
	Candidate string `json:"candidate"`
	Text      string `json:"text"`
	// Assignment is the one that a brief belongs to.
	Assignment int      `json:"-"`
	State      Delivery `json:"-"`
}
