"""The scores that a language model, the judge, has given to facts. `memory.facts.judge` asks for them."""
