// A bot in JavaScript, for program.py. Each line in holds a view, and each line out a move.
//   p2pcats arena happy "plugins/program.py:command=node plugins/tiny.js" random

function worth(move, view) {
  const [verb, ...words] = move.split(" ");
  switch (verb) {
    case "swap": // Cat Ass Trophy: "swap r3 b5"
      return cost(view.hand) - cost([...view.hand.filter((card) => card !== words[0]), words[1]]);
    case "knock":
      return 0.5;
    case "play": // Happy Cats: "play 17"
      return view.rules.balls[words[0]];
    case "take":
      return words.filter((ball) => ball === view.colour).length;
    default:
      return 0;
  }
}

// The sum of a hand's different numbers. A better bot would know that sets are free.
function cost(hand) {
  return [...new Set(hand.map((card) => Number(card[1])))].reduce((sum, number) => sum + number);
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { view } = JSON.parse(line);
  if (view.over) return;
  const move = view.legal_moves.reduce((a, b) => (worth(b, view) > worth(a, view) ? b : a));
  console.log(JSON.stringify({ move }));
});
