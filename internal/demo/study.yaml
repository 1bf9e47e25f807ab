title: demo
