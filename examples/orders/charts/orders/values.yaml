image: orders
