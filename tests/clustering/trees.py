def leaves_under(tree, node):
    if node < tree.leaves:
        return [node]
    left, right = tree.children[node - tree.leaves].tolist()
    return leaves_under(tree, left) + leaves_under(tree, right)
