while read -r decision; do
    id=${decision#*\"id\":}
    echo "{\"type\":\"action\",\"id\":${id%%,*},\"action\":{\"intent\":\"expand\"}}"
done
