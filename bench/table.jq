def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def figure: if . == null then "" elif . == infinite then "none"
            elif . >= 100 then round else . * 100 | round / 100 end;
def row: "| " + (map(if type == "string" then . else figure | tostring end) | join(" | ")) + " |";
def heading: row, "|---|" + "--:|" * (length - 1);
